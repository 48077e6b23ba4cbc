package githubapi

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	retryBound  = 2 * time.Minute
	maxTries    = 6
	maxTimeouts = 3 // lower than maxTries, because each one takes a whole requestTimeout
	// GitHub asks for this wait after a rate limit that has no Retry-After.
	rateLimitWait = time.Minute
)

// Retry calls operation until it succeeds or its error is not [Transient], and returns its last error. It gives up
// within two minutes, and at once if ctx ends or GitHub asks for a longer wait than is left. A write may succeed
// although its reply is lost, so operation must be safe to repeat. It must use its context and a [NewClient] client.
func Retry(ctx context.Context, operation func(context.Context) error) (err error) {
	ctx, cancel := context.WithTimeout(ctx, retryBound)
	defer cancel()
	deadline, _ := ctx.Deadline()
	longest := time.Until(deadline) - time.Nanosecond // a wait that ends at the deadline leaves no time for a request
	// 0.5s, 1s, 2s and so on, plus up to a quarter so that the jobs of a matrix do not retry together.
	usual := backoff.ExponentialBackOff{
		InitialInterval: time.Second * 9 / 16, RandomizationFactor: 1.0 / 9, Multiplier: 2, MaxInterval: retryBound,
	}
	next, timeouts := &backoff.ConstantBackOff{}, 0
	// The library's own error is dropped: once ctx has ended, it no longer says what GitHub answered.
	_, _ = backoff.Retry(ctx, func() (any, error) {
		if err = operation(ctx); timedOut(err) {
			timeouts++
		}
		if !Transient(err) || timeouts == maxTimeouts {
			return nil, backoff.Permanent(err)
		}
		next.Interval = waitAfter(err, usual.NextBackOff())
		return nil, err
	}, backoff.WithBackOff(next), backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(longest))
	return err
}

func waitAfter(err error, usual time.Duration) time.Duration {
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
	return usual
}
