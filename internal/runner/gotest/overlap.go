package gotest

import (
	"cmp"
	"io"
	"math"
	"os"
	"sync"

	"github.com/org/llm-e2e-action/internal/runner/rounds"
)

// A recording is the output of a process that ran beside others. Attempts are recorded in the order of their start. In
// the order of their end, quick answers would weigh more than slow ones.
type recording struct {
	process *testProcess
	file    *os.File
	status  int
	err     error
}

// overlap has rounds run together, in one of the -p slots, when the first is due. Each is then recorded in its turn.
func (s *suite) overlap(planned []rounds.Round, batches [][]selection) {
	recordings := make([][]*recording, len(planned))
	runTogether := sync.OnceFunc(func() {
		defer s.run.slots.take()()
		var running sync.WaitGroup
		for i := range planned {
			for _, batch := range batches[i] {
				recordings[i] = append(recordings[i], &recording{process: s.newProcess(batch, s.Round()+i)})
			}
			running.Go(func() {
				for _, r := range recordings[i] {
					r.record()
				}
			})
		}
		running.Wait()
	})
	for i := range planned {
		planned[i].Run = func() {
			runTogether()
			for j, r := range recordings[i] {
				s.crashed = false
				if r.replay(); s.crashed {
					s.resume(batches[i][j])
				}
			}
		}
	}
}

func (r *recording) record() {
	if r.file, r.err = os.CreateTemp("", "llm-e2e-events-"); r.err == nil {
		r.status, r.err = r.process.spawn(func(stdout io.Reader) error {
			_, err := io.Copy(r.file, stdout)
			return err
		})
	}
}

func (r *recording) replay() {
	if r.file == nil {
		r.process.conclude(0, r.err)
		return
	}
	defer os.Remove(r.file.Name())
	defer r.file.Close()
	r.process.conclude(r.status, cmp.Or(r.err, r.process.read(io.NewSectionReader(r.file, 0, math.MaxInt64))))
}
