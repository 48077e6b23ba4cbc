package watch

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/org/llm-e2e-action/internal/calls"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// An output passes on what a test binary prints, and follows which tests have started and ended in it.
type output struct {
	suite string
	round int
	// pipe is the binary's standard output and error.
	pipe *os.File
	// A test's start is printed before it can call the model. So when a call arrives, bookmark is written to the pipe
	// too, and the tests that are running where it turns up are those that could have called. No clock is involved.
	bookmark []byte
	asking   sync.Mutex
	answers  chan []calls.Owner
	ended    chan struct{}

	// active holds the tests that have started and are not paused, and starts counts each top-level test's starts.
	active map[string]bool
	starts map[string]int
}

func newOutput(out io.Writer, suite string, round int) (*output, error) {
	reader, pipe, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o := &output{
		suite: suite, round: round, pipe: pipe, bookmark: []byte(rand.Text() + "\n"),
		answers: make(chan []calls.Owner, 1), ended: make(chan struct{}), active: map[string]bool{}, starts: map[string]int{},
	}
	go func() {
		defer close(o.ended)
		o.copy(out, reader)
	}()
	return o, nil
}

// Only this much of a line's end can hold a test's name or the bookmark.
const longestFrame = 16 << 10

func (o *output) copy(out io.Writer, from io.Reader) {
	reader, writer := bufio.NewReaderSize(from, 4*longestFrame), bufio.NewWriter(out)
	defer writer.Flush()
	var line []byte
	for {
		piece, err := reader.ReadSlice('\n')
		line = append(line, piece...)
		switch before, marked := bytes.CutSuffix(line, o.bookmark); {
		case marked:
			line = before
			o.answers <- o.leaves()
		case errors.Is(err, bufio.ErrBufferFull):
			kept := len(line) - longestFrame
			_, _ = writer.Write(line[:kept])
			line = slices.Delete(line, 0, kept)
		default:
			o.follow(line)
			_, _ = writer.Write(line)
			if line = line[:0]; err != nil {
				return
			}
		}
		if ahead, _ := reader.Peek(reader.Buffered()); !bytes.Contains(ahead, []byte("\n")) {
			_ = writer.Flush()
		}
	}
}

// Under -json, package testing opens its own lines with ^V, which tells them from what a test prints.
const frameMark = 0x16

var frame = lazy.Compile(`^\x16 *(?:=== (RUN|PAUSE|CONT) +|--- (PASS|FAIL|SKIP): )(\S+)`)

func (o *output) follow(line []byte) {
	start := bytes.LastIndexByte(line, frameMark)
	if start < 0 {
		return
	}
	match := frame().FindSubmatch(line[start:])
	if match == nil {
		return
	}
	switch name := string(match[3]); string(match[1]) {
	case "RUN":
		if o.active[name] = true; !strings.Contains(name, "/") {
			o.starts[name]++
		}
	case "CONT":
		o.active[name] = true
	default:
		delete(o.active, name)
	}
}

// leaves are the active tests that are not waiting for a subtest, or else the package itself.
func (o *output) leaves() (owners []calls.Owner) {
	waiting := map[string]bool{}
	for name := range o.active {
		for i := range len(name) {
			if name[i] == '/' {
				waiting[name[:i]] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.active)) {
		id := result.TestID{Suite: o.suite, Name: name}
		if top, _, _ := strings.Cut(name, "/"); o.starts[top] > 1 {
			id = id.Copy(o.starts[top])
		}
		if !waiting[name] {
			owners = append(owners, calls.Owner{TestID: id, Attempt: o.round})
		}
	}
	if owners == nil {
		return []calls.Owner{{TestID: result.TestID{Suite: o.suite}, Attempt: o.round}}
	}
	return owners
}

// running returns the attempts that could be calling the model now.
func (o *output) running() []calls.Owner {
	o.asking.Lock()
	defer o.asking.Unlock()
	if _, err := o.pipe.Write(o.bookmark); err != nil {
		return nil
	}
	return <-o.answers
}

// finish reports whether all output was passed on within limit.
func (o *output) finish(limit time.Duration) bool {
	_ = o.pipe.Close()
	select {
	case <-o.ended:
		return true
	case <-time.After(limit):
		return false
	}
}
