package gate

import (
	"fmt"
	"slices"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
)

// Compare adds to a finished run what the baseline says of it. An enforced gate also fails what has regressed. A run
// that was compared when it ran keeps that result, since the history may hold the run itself by now.
func (g *Gate) Compare(run *result.Run) {
	compared := run.Baseline != nil
	if !compared {
		run.Baseline = g.summary()
	}
	if g.Mode == Off || compared && (run.Shard.Count == 0 || run.Baseline.Shard != nil) {
		return
	}
	suite := g.weighSuite(run.Tests)
	if run.Shard.Count > 0 {
		run.Baseline.Shard = &suite
	}
	if !compared {
		for i := range run.Tests {
			g.compareTest(run, &run.Tests[i])
		}
		g.findVanished(run)
		judgeSuite(run, suite)
	}
}

func (g *Gate) summary() *result.Baseline {
	summary := g.Baseline.Summary
	if !slices.ContainsFunc(g.Baseline.Known, func(usual history.Usual) bool { return usual.Attempts() >= minAttempts }) {
		summary.MissingRuns = max(MinRuns-summary.Runs, 0)
	}
	if past := g.history(); past.suite != nil && g.Mode != Off {
		summary.Drop, summary.Retried, summary.Executed = past.suite, past.retried, past.executed
	}
	return &summary
}

func (g *Gate) compareTest(run *result.Run, test *result.Test) {
	s, known := g.subject(test.ID(), test.Attempts), g.Baseline.Usual(test.ID())
	found := g.usual(test.ID())
	found.Request, found.ChangedParts = s.request, s.changedParts
	seconds := test.Seconds() / float64(max(len(test.Attempts), 1))
	if s.now.Attempts() == len(test.Attempts) && muchSlower(known, seconds) {
		found.Slower, found.Seconds, found.UsualSeconds = true, seconds, known.Seconds
	}
	if s.now.Attempts() > 0 {
		found.Diagnosis = g.diagnose(*test, s)
	}
	if s.drop != nil && (found.Diagnosis == result.Regressed || found.Diagnosis == result.AlsoOnBase) {
		found.Since, found.BasePasses, found.BaseAttempts = &s.drop.since, s.drop.latest.Passes, s.drop.latest.Attempts()
	}
	if test.History = nil; found.Slower || found.Diagnosis != "" || found.Request != "" {
		test.History = &found
	}
	// An enforced gate has failed such a test while it ran, unless the run was read from a file.
	switch why := g.regression(s); {
	case found.Diagnosis != result.Regressed, test.Status.Red(), why == "":
	case g.Mode.Enforced():
		test.Status, test.Stopped = result.Failed, why
	default:
		warning := fmt.Sprintf("%s passed, but %s. With regression-gate: fail it would fail the run.", test.Name, why)
		run.Warn(warning)
	}
}

// usual is a comparison that holds only the test's usual pass rate.
func (g *Gate) usual(id result.TestID) result.Comparison {
	usual := g.history().tests[id].usual
	return result.Comparison{Passes: usual.Passes, Attempts: usual.Attempts(), Runs: usual.Runs, MissingRuns: missingRuns(usual)}
}

// diagnose is empty if there is nothing to say of a test that passed.
func (g *Gate) diagnose(test result.Test, s subject) result.Diagnosis {
	switch evidence, passed := s.evidence(), s.now.Failures == 0; {
	case s.isNew && (!passed || g.Mode.Enforced()):
		return result.NewTest
	case g.judges(s, test.MaxAttempts, test.Quarantined) && (g.regression(s) != "" || s.unrecovered()):
		return result.Regressed
	case s.excused && (!passed || s.drop.proven && !test.Quarantined):
		return result.AlsoOnBase
	case passed && test.Status != result.Failed:
		return ""
	case missingRuns(s.usual) > 0, s.usual.Failures == 0, s.usual.Passes == 0:
	case evidence <= max(g.aim(s).cleared, testCleared), test.Samples() == 0 && evidence < testSuspect:
		return result.KnownFlaky
	}
	return result.Inconclusive
}

// muchSlower asks for twice the usual time, beyond the usual spread, and by enough to matter.
func muchSlower(usual history.Usual, seconds float64) bool {
	const fewestRuns, leastSeconds = 5, 0.5
	return usual.Runs >= fewestRuns && seconds > max(2*usual.Seconds, 1.25*usual.SlowSeconds, usual.Seconds+leastSeconds)
}
