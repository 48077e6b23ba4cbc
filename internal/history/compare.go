package history

import (
	"fmt"
	"slices"

	"github.com/org/llm-e2e-action/internal/estimate"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
	"github.com/org/llm-e2e-action/internal/text"
)

// Compare adds to run what the baseline says of it. An enforced gate also
// fails what has regressed; any other changes no verdict.
func (b Baseline) Compare(run *result.Run, gate retry.Gate) {
	summary := b.summary
	run.Baseline = &summary
	if gate == retry.GateOff {
		return
	}
	var evidence estimate.Evidence
	var now, then estimate.Record
	for i := range run.Tests {
		test := &run.Tests[i]
		usual := b.Usual(test.ID())
		judged := usual.Judgeable() && test.MaxAttempts != 1
		if judged {
			evidence += usual.OfSuiteDrop(test.Attempts)
			now, then = now.Plus(estimate.Of(test.Attempts[:min(len(test.Attempts), 1)])), then.Plus(usual.Record)
		}
		if test.History = b.compare(*test, usual, judged); test.History == nil || test.History.Finding != result.Regressed {
			continue
		}
		switch why := usual.Regression(test.Attempts); {
		case test.Status.Red():
		case gate.Enforced():
			test.Status, test.Stopped = result.Failed, why
		default:
			run.Warnings = append(run.Warnings, fmt.Sprintf("%s passed, but %s. With regression-gate: fail it would fail the run.", test.Name, why))
		}
	}
	if summary.SuiteRegressed = evidence >= estimate.SuiteRegressed; !summary.SuiteRegressed {
		return
	}
	message := fmt.Sprintf("the suite as a whole has regressed: %d of %d first attempts passed, against %s of attempts in its history",
		now.Passes, now.Attempts(), text.Percent(then.Rate()))
	if gate.Enforced() {
		run.ClosedGates = append(run.ClosedGates, result.Gate{Name: "regression-gate", Message: message})
	} else {
		run.Warnings = append(run.Warnings, "It seems that "+message+". With regression-gate: fail that would fail the run.")
	}
}

func (b Baseline) compare(test result.Test, usual Usual, judged bool) *result.Comparison {
	comparison := result.Comparison{
		Passes: usual.Passes, Attempts: usual.Attempts(), Runs: usual.Runs, MissingRuns: max(estimate.MinRuns-usual.Runs, 0),
	}
	now := estimate.Of(test.Attempts)
	if seconds := test.Seconds() / float64(max(len(test.Attempts), 1)); now.Attempts() == len(test.Attempts) && usual.muchSlower(seconds) {
		comparison.Slower, comparison.Seconds, comparison.UsualSeconds = true, seconds, usual.Seconds
	}
	switch {
	case now.Failures > 0:
		comparison.Finding = b.finding(test, usual, judged)
	case !comparison.Slower:
		return nil
	}
	return &comparison
}

func (b Baseline) finding(test result.Test, usual Usual, judged bool) result.Finding {
	evidence := usual.OfTestDrop(test.Attempts)
	sampled := slices.ContainsFunc(test.Attempts, func(a result.Attempt) bool { return a.Sample })
	switch {
	case usual.Runs == 0 && b.summary.Runs > 0:
		return result.NewTest
	case judged && evidence >= estimate.TestRegressed(b.Tests):
		return result.Regressed
	case usual.Runs < estimate.MinRuns, usual.Failures == 0, usual.Passes == 0:
		return result.Inconclusive
	case evidence <= estimate.TestCleared, !sampled && evidence < estimate.TestSuspect:
		return result.KnownFlaky
	}
	return result.Inconclusive
}

// muchSlower asks for twice the usual time, beyond the usual spread, and by enough to matter.
func (u Usual) muchSlower(seconds float64) bool {
	const fewestRuns, leastSeconds = 5, 0.5
	return u.Runs >= fewestRuns && seconds > 2*u.Seconds && seconds > 1.25*u.SlowSeconds && seconds > u.Seconds+leastSeconds
}
