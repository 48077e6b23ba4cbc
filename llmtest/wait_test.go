package llmtest_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/org/llm-e2e-action/llmtest"
)

func TestWaitForPhase(t *testing.T) {
	const goal = `waiting for phase "COMPLETED": `
	for name, c := range map[string]struct {
		phases  []string
		options []llmtest.WaitOption
		took    time.Duration
		failure string
	}{
		"at once":   {phases: []string{"COMPLETED"}},
		"in time":   {phases: []string{"PENDING", "IN_PROGRESS", "COMPLETED"}, took: time.Second},
		"failed":    {phases: []string{"PENDING", "FAILED"}, took: 500 * time.Millisecond, failure: goal + `the execution ended in phase "FAILED"`},
		"cancelled": {phases: []string{"CANCELLED"}, failure: goal + `the execution ended in phase "CANCELLED"`},
		"other end": {phases: []string{"DONE"}, failure: goal + `the execution ended in phase "DONE"`},
		"stuck":     {phases: []string{"PENDING", "IN_PROGRESS"}, took: time.Minute, failure: goal + `gave up after 1m0s, stuck in phase "IN_PROGRESS" for 59.5s`},
		"error":     {phases: []string{"error"}, failure: goal + "no such execution"},
		"hangs":     {phases: []string{"hang"}, took: time.Minute, failure: goal + "gave up after 1m0s, no poll was answered"},
		"own times": {
			phases: []string{"PENDING", "IN_PROGRESS"}, options: []llmtest.WaitOption{llmtest.PollEvery(2 * time.Second), llmtest.WaitAtMost(5 * time.Second)},
			took: 5 * time.Second, failure: goal + `gave up after 5s, stuck in phase "IN_PROGRESS" for 3s`,
		},
		"no interval": {options: []llmtest.WaitOption{llmtest.PollEvery(0)}, failure: "WaitForPhase: the interval is 0s"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				polls := 0
				poll := func(ctx context.Context) (string, error) {
					phase := c.phases[min(polls, len(c.phases)-1)]
					switch polls++; phase {
					case "error":
						return "", errors.New("no such execution")
					case "hang":
						<-ctx.Done()
						return "", ctx.Err()
					}
					return phase, nil
				}
				start, got := time.Now(), ""
				r := run(t, func(t testing.TB) {
					got = llmtest.WaitForPhase(t, "COMPLETED", poll, func(phase string) string { return phase }, c.options...)
				})
				if wantFailure(t, r, c.failure); time.Since(start) != c.took || (got == "COMPLETED") != (c.failure == "") {
					t.Errorf("got %q after %s, want it to take %s", got, time.Since(start), c.took)
				}
			})
		})
	}
}
