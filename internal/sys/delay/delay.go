// Package delay holds the ways in which a wait meets a context.
package delay

import (
	"context"
	"time"
)

// Sleep waits for d, or until ctx ends, and reports whether ctx is still alive.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

// Cancellation returns a context that ends grace after ctx does, for work that a stopped run still needs.
func Cancellation(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return later, func() {
		stop()
		cancel()
	}
}

// Finish runs work that may not heed ctx, such as a read from a pipe, and reports whether it finished. It gives up
// grace after ctx ends. The work then goes on until the process exits, so its results must not be touched.
func Finish(ctx context.Context, grace time.Duration, work func()) bool {
	waiting, cancel := Cancellation(ctx, grace)
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-done:
		return true
	case <-waiting.Done():
		return false
	}
}
