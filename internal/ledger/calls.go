package ledger

import (
	"slices"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
)

// addCalls gives an attempt its calls to the model, and lets them make it redder. claim must be called if the attempt
// is kept; otherwise the calls are counted under the run.
func (l *Ledger) addCalls(attempt *result.Attempt, report AttemptReport) (claim func()) {
	if l.config.Calls == nil {
		return func() {}
	}
	attempt.Calls, claim = l.config.Calls.Take(report.Test, report.Calls)
	classify.WeighCalls(attempt, l.config.Patterns, l.config.Policy.On)
	if !attempt.Broke() {
		// A parent's calls would be repeated under each of its subtests.
		attempt.Calls = slices.DeleteFunc(attempt.Calls, func(call result.Call) bool { return call.Shared && call.Among == 0 })
	}
	for i := range attempt.Calls {
		call := &attempt.Calls[i]
		// A skipped attempt is dropped if the test runs after all.
		if attempt.Outcome == result.OutcomeSkipped {
			call.Shared, claim = true, func() {}
		}
		if call.Among > 1 {
			continue
		}
		for _, check := range call.Checks {
			if !slices.ContainsFunc(attempt.Checks, func(own result.Check) bool {
				return own.Name == check.Name && !own.Passed
			}) {
				attempt.Checks = append(attempt.Checks, check)
			}
		}
		call.Checks = nil
	}
	if own := attempt.Usage().Tokens; own.Total() > attempt.Tokens.Total() {
		attempt.Tokens = own
	}
	return claim
}
