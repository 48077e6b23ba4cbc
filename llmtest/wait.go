package llmtest

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/delay"
	"github.com/org/llm-e2e-action/internal/validate"
)

// A WaitOption changes how [WaitForPhase] waits.
type WaitOption struct{ set func(*waiting) }

type waiting struct{ interval, limit time.Duration }

// PollEvery sets the pause between polls, 500 ms by default.
func PollEvery(interval time.Duration) WaitOption {
	return WaitOption{func(w *waiting) { w.interval = interval }}
}

// WaitAtMost sets the time after which the wait gives up, 60 s by default.
func WaitAtMost(limit time.Duration) WaitOption {
	return WaitOption{func(w *waiting) { w.limit = limit }}
}

// WaitForPhase polls until an execution, of any type, is in the phase want,
// and returns it. Poll must return once its context is done.
//
// The test ends with a system error if the time runs out, if poll returns an error, or as soon as the execution has
// failed or was cancelled. One that completes without having been seen in want is a failed assertion. Phases are read
// as in [Execution].
func WaitForPhase[E any, P comparable](t testing.TB, want P,
	poll func(context.Context) (E, error), phase func(E) P, options ...WaitOption) E {
	t.Helper()
	w := waiting{interval: 500 * time.Millisecond, limit: time.Minute}
	for _, option := range options {
		if option.set != nil {
			option.set(&w)
		}
	}
	if w.interval <= 0 || w.limit <= 0 {
		fail(t, result.Setup, ruleMisuse,
			fmt.Sprintf("WaitForPhase: the interval is %s and the limit %s; both must be above zero", w.interval, w.limit))
	}
	// A test's context is cancelled before its cleanups, which may wait too.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), w.limit)
	defer cancel()
	goal := fmt.Sprintf("waiting for phase %q", fmt.Sprint(want))
	var last string
	var since time.Time
	for {
		execution, err := poll(ctx)
		if err != nil && ctx.Err() != nil {
			break
		} else if err != nil {
			fail(t, errorKind(err), ruleWait, goal+": "+err.Error())
		}
		current := phase(execution)
		if current == want {
			return execution
		}
		if name := fmt.Sprint(current); name != last || since.IsZero() {
			last, since = name, time.Now()
		}
		if state := validate.StateOf(last); state != validate.StatePending {
			kind := result.Server
			if state == validate.StateCompleted {
				kind = result.Assertion
			}
			fail(t, kind, ruleWait, fmt.Sprintf("%s: the execution ended in phase %q", goal, last))
		}
		if !delay.Sleep(ctx, w.interval) {
			break
		}
	}
	where := "no poll was answered"
	if !since.IsZero() {
		where = fmt.Sprintf("stuck in phase %q for %s", last, time.Since(since).Round(time.Millisecond))
	}
	fail(t, result.Timeout, ruleWait, fmt.Sprintf("%s: gave up after %s, %s", goal, w.limit, where))
	panic("unreachable")
}
