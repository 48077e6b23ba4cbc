package gate

import (
	"fmt"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
)

// Compare adds to a finished run what the baseline says of it. An enforced gate also fails what has regressed. A run
// that was compared when it ran keeps that result, since the history may hold the run itself by now.
func (g *Gate) Compare(run *result.Run) {
	compared := run.Baseline != nil
	if !compared {
		summary := g.Baseline.Summary
		summary.MissingRuns, run.Baseline = max(MinRuns-summary.Runs, 0), &summary
	}
	if g.Mode == Off {
		return
	}
	suite := g.weighSuite(run.Tests)
	if run.Shard.Count > 0 && run.Baseline.Shard == nil {
		run.Baseline.Shard = &suite
	}
	if !compared {
		for i := range run.Tests {
			g.compareTest(run, &run.Tests[i])
		}
		judgeSuite(run, suite)
	}
}

func (g *Gate) compareTest(run *result.Run, test *result.Test) {
	usual, now := g.Baseline.Usual(test.ID()), history.Count(test.Attempts)
	found := result.Comparison{Passes: usual.Passes, Attempts: usual.Attempts(), Runs: usual.Runs, MissingRuns: max(MinRuns-usual.Runs, 0)}
	seconds := test.Seconds() / float64(max(len(test.Attempts), 1))
	if now.Attempts() == len(test.Attempts) && muchSlower(usual, seconds) {
		found.Slower, found.Seconds, found.UsualSeconds = true, seconds, usual.Seconds
	}
	if now.Failures > 0 {
		found.Diagnosis = g.diagnose(*test, usual.Counts, now)
	}
	if test.History = nil; found.Slower || found.Diagnosis != "" {
		test.History = &found
	}
	// An enforced gate has failed such a test while it ran, unless the run was read from a file.
	switch why := g.regression(usual.Counts, now); {
	case found.Diagnosis != result.Regressed, test.Status.Red():
	case g.Mode.Enforced():
		test.Status, test.Stopped = result.Failed, why
	default:
		run.Warnings = append(run.Warnings, fmt.Sprintf("%s passed, but %s. With regression-gate: fail it would fail the run.", test.Name, why))
	}
}

func (g *Gate) diagnose(test result.Test, usual, now history.Counts) result.Diagnosis {
	switch evidence := testEvidence(usual, now); {
	case usual.Runs == 0 && g.Baseline.Summary.Runs > 0:
		return result.NewTest
	case g.judges(usual, test.MaxAttempts) && g.regression(usual, now) != "":
		return result.Regressed
	case usual.Runs < MinRuns, usual.Failures == 0, usual.Passes == 0:
	case evidence <= testCleared, test.Samples() == 0 && evidence < testSuspect:
		return result.KnownFlaky
	}
	return result.Inconclusive
}

// muchSlower asks for twice the usual time, beyond the usual spread, and by enough to matter.
func muchSlower(usual history.Usual, seconds float64) bool {
	const fewestRuns, leastSeconds = 5, 0.5
	return usual.Runs >= fewestRuns && seconds > max(2*usual.Seconds, 1.25*usual.SlowSeconds, usual.Seconds+leastSeconds)
}
