package retry

import (
	"slices"

	"github.com/org/llm-e2e-action/internal/estimate"
	"github.com/org/llm-e2e-action/internal/result"
)

// Gate is the setting of the regression gate.
type Gate string

// GateWarn only reports. GateFail and GateThorough take extra samples, and fail what has regressed.
const (
	GateOff      Gate = "off"
	GateWarn     Gate = "warn"
	GateFail     Gate = "fail"
	GateThorough Gate = "thorough"
)

// Enforced reports whether the gate can change a verdict.
func (g Gate) Enforced() bool { return g == GateFail || g == GateThorough }

// Suite is what the gate knows of all the tests so far.
type Suite struct {
	// Tests is how many there usually are.
	Tests    int
	Evidence estimate.Evidence
}

// How many attempts a test that passes gets while the suite is in doubt, and always under GateThorough.
const (
	suiteSamples    = 4
	thoroughSamples = 5
)

// Judges reports whether a test's attempts are weighed against its history.
// One that opted out of retries is not.
func (p Policy) Judges(test Progress) bool {
	return (p.Gate != GateOff || test.Wishes.Adaptive) && test.Usual.Judgeable() && p.allowed(test) > 1
}

// enforces reports whether the gate may sample a test and fail it. Adaptive
// attempts alone would hide regressions, so they bring the gate with them.
func (p Policy) enforces(test Progress) bool {
	return (p.Gate.Enforced() || test.Wishes.Adaptive) && p.Judges(test)
}

// gate amends the decision that plain retries made.
func (p Policy) gate(test Progress, plain Decision) Decision {
	evidence := test.Usual.OfTestDrop(test.Attempts)
	if evidence >= estimate.TestRegressed(test.Suite.Tests) {
		return Decision{Status: result.Failed, Allowed: plain.Allowed, Stopped: test.Usual.Regression(test.Attempts)}
	}
	limit, fewest := result.AttemptLimit, 1
	if test.Suite.Evidence > estimate.SuiteUnclear && test.Suite.Evidence < estimate.SuiteCertain {
		fewest = suiteSamples
	}
	if p.Gate == GateThorough {
		limit, fewest = 2*result.AttemptLimit, thoroughSamples
	}
	if test.Costly {
		limit, fewest = plain.Allowed, 1
	}
	unclear := plain.Status.Red() || estimate.Of(test.Attempts).Failures > 0 && evidence > estimate.TestCleared || len(test.Attempts) < fewest
	spent := test.Spent
	if !plain.Status.Red() {
		// Sampling a test that has passed leaves half the budget to tests that still need a retry.
		spent = 2*spent + 1
	}
	if plain.Again || !unclear {
		return plain
	}
	decision := plain
	if evidence >= estimate.TestSuspect && !plain.Status.Red() && p.plain(test.withoutSamples()).Status.Red() {
		decision.Status, decision.Stopped = result.Failed, "its samples did not clear it: "+test.Usual.Contrast(test.Attempts)
	}
	if test.last().Outcome == result.OutcomeSkipped || test.used() >= limit || !p.affords(spent) {
		return decision
	}
	return Decision{Status: decision.Status, Allowed: plain.Allowed, Again: true, Wait: backoff(test.Attempts), Sample: true, Cost: 1}
}

func (t Progress) withoutSamples() Progress {
	t.Attempts = slices.DeleteFunc(slices.Clone(t.Attempts), func(a result.Attempt) bool { return a.Sample })
	return t
}
