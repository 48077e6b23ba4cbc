package githubapi

import (
	"context"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/org/llm-e2e-action/internal/sys/delay"
)

const (
	retryBound = 2 * time.Minute
	maxTries   = 6
	// Each hang costs a whole request timeout, so fewer are borne.
	maxHangs     = 3
	firstBackoff = 500 * time.Millisecond
	// GitHub asks for this wait after a rate limit that names none.
	rateLimitWait = time.Minute
)

// Retry calls operation until it succeeds or fails in a way that is not
// [Transient], and returns its last error. It ends within two minutes, and at
// once if ctx ends or GitHub asks for a wait longer than the time left.
//
// A write may have happened although its reply was lost, so operation must be
// safe to repeat: let it read the present state first. It must use the context
// it is given and a client from [NewClient].
func Retry(ctx context.Context, operation func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, retryBound)
	defer cancel()
	deadline, _ := ctx.Deadline()
	hangs := 0
	for try := 1; ; try++ {
		err := operation(ctx)
		if timedOut(err) {
			hangs++
		}
		if !Transient(err) || try == maxTries || hangs == maxHangs {
			return err
		}
		if wait := waitAfter(err, try); wait >= time.Until(deadline) || !delay.Sleep(ctx, wait) {
			return err
		}
	}
}

func waitAfter(err error, try int) time.Duration {
	if resp, _ := refusal(err); resp != nil {
		value := resp.Header.Get("Retry-After")
		if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
			return time.Duration(seconds) * time.Second
		}
		if date, err := http.ParseTime(value); err == nil {
			return date.Sub(serverTime(resp.Header))
		}
	}
	if RateLimited(err) {
		return rateLimitWait
	}
	// Jitter keeps the legs of a matrix from coming back together.
	backoff := firstBackoff << (try - 1)
	return backoff + rand.N(backoff/4)
}
