package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// RequireTests keeps a run that checked nothing from passing. A shard may have been given no test, or only
// skipped ones; the merge then decides for its leg.
func RequireTests(run *result.Run) {
	totals := result.Count(run.Tests)
	leftToMerge := run.Shard.Plan != "" && run.Shard.Count > 1
	if !totals.NoneRan() || len(run.Problems) > 0 || leftToMerge {
		return
	}
	message := "no test was executed. Check the command's filters and build tags."
	if totals.Skipped > 0 {
		message = fmt.Sprintf("no test was executed: %s skipped, as happens when a key is missing",
			text.Count(totals.Skipped, "test"))
		if attempts := run.Tests[0].Attempts; len(attempts) > 0 && attempts[0].Message != "" {
			message += ". The first says: " + attempts[0].Message
		}
	}
	run.Problems = append(run.Problems, result.Problem{Kind: result.NotRun, Message: message})
}

// WarnOfSkippedSuites points out what a missing key looks like when other tests still run.
func WarnOfSkippedSuites(run *result.Run) {
	executed := map[string]bool{}
	for _, test := range run.Tests {
		executed[test.Suite] = executed[test.Suite] || !skippedItself(test)
	}
	skipped := slices.DeleteFunc(slices.Sorted(maps.Keys(executed)), func(suite string) bool { return executed[suite] })
	if len(skipped) > 0 && len(skipped) < len(executed) && run.Shard.Count == 0 {
		run.Warn(text.Clip("Every test was skipped in "+strings.Join(skipped, ", "), 500))
	}
	if len(skipped) > 0 && len(skipped) == len(executed) && run.Shard.Count > 1 {
		run.Warn("Every test of this shard was skipped. Only the merged results show whether any test ran.")
	}
}

func skippedItself(test result.Test) bool {
	return test.Status == result.Skipped && !test.FailedInQuarantine()
}

// LimitSkipped fails a run with more skipped tests than limit, which may be nil. A shard leaves that to the merge.
func LimitSkipped(run *result.Run, limit *result.SkipLimit) {
	const name = "max-skipped"
	if limit == nil || slices.ContainsFunc(run.ClosedGates, func(closed result.ClosedGate) bool { return closed.Name == name }) {
		return
	}
	totals := result.Count(run.Tests)
	skipped, most, unit := totals.Skipped-totals.FailedInQuarantine, limit.Most, ""
	if limit.Percent {
		most, unit = limit.Most*float64(totals.Tests)/100, "%"
	}
	if run.Shard.Count > 0 {
		run.ForMerge.MaxSkipped = limit
	} else if float64(skipped) > most+1e-9 {
		message := fmt.Sprintf("%d of %s skipped, above the limit of %g%s",
			skipped, text.Count(totals.Tests, "test"), limit.Most, unit)
		run.ClosedGates = append(run.ClosedGates, result.ClosedGate{Name: name, Message: message})
	}
}

// Above this rate, retries are doing more than absorbing the model's wording.
const worryingRetryRate = 0.5

// LimitRetryRate fails a run in which more than the share limit of the tests was retried.
func LimitRetryRate(run *result.Run, limit float64) {
	totals := result.Count(run.Tests)
	if totals.Quarantined > 0 {
		totals = result.Count(slices.DeleteFunc(slices.Clone(run.Tests), func(test result.Test) bool { return test.Quarantined }))
	}
	retried := fmt.Sprintf("%d of %s needed a retry (%s)",
		totals.Retried, text.Count(totals.Executed(), "test"), text.Percent(totals.RetryRate()))
	// The margin keeps a rate that equals the limit, such as 7 of 100 at 7%, inside it.
	if totals.RetryRate() > limit+1e-9 {
		run.ClosedGates = append(run.ClosedGates, result.ClosedGate{
			Name: "max-retry-rate", Message: fmt.Sprintf("%s, above the limit of %.4g%%", retried, 100*limit),
		})
	}
	if totals.RetryRate() > worryingRetryRate {
		run.Warn(retried + ". With over half retried, the assertions may be too strict, or the application has got worse.")
	}
}
