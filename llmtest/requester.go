package llmtest

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/note"
	"github.com/org/llm-e2e-action/internal/text"
)

const (
	callsVariable  = "LLM_RETRY_ATTEMPTS"
	defaultCalls   = 3
	recentRequests = 100
)

// ErrEmptyReply is wrapped by the error of a request whose every reply was blank.
var ErrEmptyReply = errors.New("the model's reply was empty")

// A Requester sends a request again when the reply is empty or only white space, and for no other reason. The zero
// value is ready, and safe for concurrent use. Do not copy it or change its fields after first use.
type Requester struct {
	// MaxCalls is the most calls for one request, the first included. If 0, it is LLM_RETRY_ATTEMPTS, or else 3.
	MaxCalls int
	// Logf is told of each retry. If nil, retries go to the log of the test
	// that made the [Context], or else to the standard logger.
	Logf func(format string, args ...any)

	mu                 sync.Mutex
	successful, failed int
	recent             []time.Duration
}

// Do returns the first reply of call that is not blank. An error from call comes back at once, as it is. Check the
// reply afterwards: one that fails validation was a successful call, and is not asked for again.
//
// If ctx comes from [Context], the request's figures reach that test's report.
func (r *Requester) Do(ctx context.Context, call func(context.Context) (string, error)) (string, error) {
	limit, err := r.limit()
	if err != nil {
		return "", err
	}
	test, _ := ctx.Value(testKey{}).(*reporter)
	var calls result.Requests
	start := time.Now()
	defer func() { r.record(test, calls, time.Since(start)) }()
	for n := 1; n <= limit; n++ {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		if n > 1 {
			r.log(test, fmt.Sprintf("the reply was empty; sending the request again, call %d of %d", n, limit))
		}
		reply, err := call(ctx)
		if err == nil && strings.TrimSpace(reply) != "" {
			calls.Successful++
			return reply, nil
		}
		if calls.Failed++; err != nil {
			return "", err
		}
	}
	return "", systemError{result.Server, fmt.Errorf("no response after %s: %w", text.Count(limit, "call"), ErrEmptyReply)}
}

func (r *Requester) limit() (int, error) {
	value := strings.TrimSpace(os.Getenv(callsVariable))
	switch {
	case r.MaxCalls > 0:
		return r.MaxCalls, nil
	case r.MaxCalls < 0:
		return 0, systemError{
			result.Setup, fmt.Errorf("Requester.MaxCalls is %d; use 1 or more, or 0 for the default", r.MaxCalls),
		}
	case value == "":
		return defaultCalls, nil
	}
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 {
		return 0, systemError{result.Setup, fmt.Errorf("%s is %q; use a whole number from 1", callsVariable, value)}
	}
	return n, nil
}

func (r *Requester) log(test *reporter, line string) {
	if r.Logf != nil {
		r.Logf("%s", line)
	} else if !test.use(func(t testing.TB) { logLine(t, line) }) {
		log.Print(note.LogPrefix + line)
	}
}

// record tells the test of this one request, never of the requester's totals, which other tests may have added to.
func (r *Requester) record(test *reporter, calls result.Requests, took time.Duration) {
	if calls == (result.Requests{}) {
		return
	}
	calls.Timed, calls.Seconds, calls.MinSeconds, calls.MaxSeconds = 1, took.Seconds(), took.Seconds(), took.Seconds()
	test.use(func(t testing.TB) { declare(t, note.Note{Observed: result.Observed{Requests: calls}}) })
	r.mu.Lock()
	defer r.mu.Unlock()
	r.successful += calls.Successful
	r.failed += calls.Failed
	r.recent = append(r.recent[max(0, len(r.recent)+1-recentRequests):], took)
}

// RequestStats are the figures of a [Requester].
type RequestStats struct {
	// Successful counts calls that gave a reply; Failed, blank replies and errors.
	Successful, Failed int
	// SuccessRate is the share of calls that were successful, from 0 to 1.
	SuccessRate float64
	// Recent is how many of the latest requests, at most 100, the times cover.
	Recent int
	// Mean, Min and Max are times of whole requests, retries included.
	Mean, Min, Max time.Duration
}

// Stats returns the figures of the requests that have ended.
func (r *Requester) Stats() RequestStats {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.recent) == 0 {
		return RequestStats{}
	}
	var total time.Duration
	for _, took := range r.recent {
		total += took
	}
	return RequestStats{
		Successful: r.successful, Failed: r.failed, SuccessRate: float64(r.successful) / float64(r.successful+r.failed),
		Recent: len(r.recent), Mean: total / time.Duration(len(r.recent)), Min: slices.Min(r.recent), Max: slices.Max(r.recent),
	}
}

// Context is t.Context(), marked so that requests which a [Requester] makes
// with it count towards t's report, however deep in the code under test.
func Context(t testing.TB) context.Context {
	test := &reporter{t: t}
	t.Cleanup(func() {
		test.mu.Lock()
		defer test.mu.Unlock()
		test.t = nil
	})
	return context.WithValue(t.Context(), testKey{}, test)
}

type testKey struct{}

// A reporter holds a test while it runs. A request may outlive its test, and logging to one that has ended panics.
type reporter struct {
	mu sync.Mutex
	t  testing.TB
}

// use calls f with the test, and reports whether there was one.
func (r *reporter) use(f func(testing.TB)) bool {
	if r == nil {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.t != nil {
		f(r.t)
	}
	return r.t != nil
}
