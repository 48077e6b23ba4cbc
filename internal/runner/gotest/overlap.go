package gotest

import (
	"io"
	"os"
	"sync"

	"github.com/org/llm-e2e-action/internal/result"
)

// A recording is the output of a launch that ran beside others. Attempts are
// filed in the order of their launch: in the order of their finish, quick
// answers would weigh more than slow ones.
type recording struct {
	launch *launch
	file   *os.File
	status int
	err    error
}

// overlap starts rounds together, in one of the -p slots, and then files each in turn.
func (s *suite) overlap(rounds []round) {
	release := s.run.slots.take()
	recordings := make([][]*recording, len(rounds))
	var running sync.WaitGroup
	for i, round := range rounds {
		for _, batch := range round.batches {
			recordings[i] = append(recordings[i], &recording{launch: s.newLaunch(batch, s.round+1+i)})
		}
		running.Go(func() {
			for _, r := range recordings[i] {
				r.record()
			}
		})
	}
	running.Wait()
	release()
	for i, round := range rounds {
		s.play(round, func() {
			for j, r := range recordings[i] {
				if s.crashed = false; r.replay() && s.crashed {
					s.resume(round.batches[j])
				}
			}
		})
	}
}

func (r *recording) record() {
	if r.file, r.err = os.CreateTemp("", "llm-e2e-events-"); r.err == nil {
		r.status, r.err = r.launch.spawn(func(stdout io.Reader) error {
			_, err := io.Copy(r.file, stdout)
			return err
		})
	}
}

// replay reports whether there was anything to replay.
func (r *recording) replay() bool {
	if r.file == nil {
		r.launch.run.client.Problem(result.Problem{Kind: result.Setup, Message: "could not run go test: " + r.err.Error()})
		return false
	}
	defer os.Remove(r.file.Name())
	defer r.file.Close()
	_, err := r.file.Seek(0, io.SeekStart)
	if err == nil {
		err = r.launch.read(r.file)
	}
	if r.err != nil {
		err = r.err
	}
	r.launch.conclude(r.status, err)
	return true
}
