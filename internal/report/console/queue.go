package console

import (
	"bytes"
	"context"
	"io"
	"sync"
)

const (
	// Above slowAbove bytes in the queue, the tests' output waits for the reader of the log.
	slowAbove = 1 << 20
	// Above dropAbove bytes, output that can no longer wait is dropped.
	dropAbove = 32 << 20
)

// A Queue writes to the log in the background and in order, so that a reader who has stalled cannot keep a run from
// stopping or from writing its reports. The zero value is ready to use.
type Queue struct {
	mu    sync.Mutex
	bytes int
	// last is closed once the latest write has reached the log.
	last chan struct{}
}

type writerFunc func(p []byte)

func (write writerFunc) Write(p []byte) (int, error) {
	write(p)
	return len(p), nil
}

// To returns a writer to out that never waits and never fails. It is for our own lines, whose amount is bounded.
func (q *Queue) To(out io.Writer) io.Writer {
	return writerFunc(func(p []byte) {
		q.mu.Lock()
		defer q.mu.Unlock()
		data, previous, done := bytes.Clone(p), q.last, make(chan struct{})
		q.bytes, q.last = q.bytes+len(data), done
		go func() {
			defer close(done)
			if previous != nil {
				<-previous
			}
			_, _ = out.Write(data)
			q.mu.Lock()
			defer q.mu.Unlock()
			q.bytes -= len(data)
		}()
	})
}

// Paced is [Queue.To] for any amount of output. It waits for a slow reader until ctx ends.
func (q *Queue) Paced(ctx context.Context, out io.Writer) io.Writer {
	return writerFunc(func(p []byte) {
		if queued, _ := q.state(); queued > slowAbove {
			q.Flush(ctx)
		}
		if queued, _ := q.state(); queued <= dropAbove {
			_, _ = q.To(out).Write(p)
		}
	})
}

func (q *Queue) state() (queued int, last chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.bytes, q.last
}

// Flush waits until all that was written so far has reached the log, or ctx ends.
func (q *Queue) Flush(ctx context.Context) {
	if _, last := q.state(); last != nil {
		select {
		case <-last:
		case <-ctx.Done():
		}
	}
}
