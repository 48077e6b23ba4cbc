package gate

import (
	"slices"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
)

// How many attempts a test that passes gets while the suite is in doubt, and always under Thorough.
const suiteSamples, thoroughSamples = 4, 5

// Decide is [retry.Policy.Decide] with the history of test id taken into account.
func (g *Gate) Decide(policy retry.Policy, id result.TestID, test retry.Progress) retry.Decision {
	usual, now := g.Baseline.Usual(id).Counts, history.Count(test.Attempts)
	adaptive := policy.Adaptive || test.Options.Adaptive
	if adaptive && g.judges(usual, 0) {
		test.AdaptiveAttempts = attemptsNeeded(usual, g.Baseline.Tests)
	}
	plain := policy.Decide(test)
	if !g.judges(usual, plain.Allowed) {
		return plain
	}
	g.setShare(id, suiteEvidence(usual, now))
	// Adaptive attempts alone would hide regressions, so they bring the gate with them.
	if !g.Mode.Enforced() && !adaptive || plain.Status == result.Errored {
		return plain
	}
	if why := g.regression(usual, now); why != "" {
		return retry.Decision{Status: result.Failed, Allowed: plain.Allowed, Stopped: why}
	}
	if decision, stop := stopAtErrors(policy, test, plain); stop {
		return decision
	}
	fewest, most := g.sampleRange(plain.Allowed)
	evidence := testEvidence(usual, now)
	unclear := plain.Status.Red() || now.Failures > 0 && evidence > testCleared || len(test.Attempts) < fewest
	if plain.Again || !unclear {
		return plain
	}
	decision := plain
	if evidence >= testSuspect && !plain.Status.Red() && policy.Decide(withoutSamples(test)).Status.Red() {
		decision.Status, decision.Stopped = result.Failed, "its samples did not clear it: "+contrast(usual, now)
	}
	budget := policy.Budget
	if !plain.Status.Red() {
		// Sampling a test that has passed leaves half of the budget to tests that still need a retry.
		budget /= 2
	}
	last := test.Last()
	repeatable := last.Outcome == result.OutcomePassed || policy.Retries(last)
	if !repeatable || test.Left(most) <= 0 || test.Spent >= budget && !test.Prepaid {
		return decision
	}
	sample := retry.Decision{Status: decision.Status, Allowed: plain.Allowed, Again: true, Sample: true}
	if !test.Prepaid {
		sample.Cost, sample.WaitSeconds = 1, retry.Backoff(test.Attempts).Seconds()
	}
	return sample
}

// stopAtErrors keeps samples from hiding the system errors that retry-on lists. The evidence leaves those out, so a
// test that mostly errors would be judged on its few other attempts.
func stopAtErrors(policy retry.Policy, test retry.Progress, plain retry.Decision) (_ retry.Decision, stop bool) {
	errored := func(a result.Attempt) bool { return a.Outcome == result.OutcomeErrored }
	if plain.Again || !slices.ContainsFunc(test.Attempts, errored) {
		return plain, false
	}
	if plain.Status.Red() {
		return plain, true
	}
	stopped := retry.Decision{Status: result.Errored, Allowed: plain.Allowed}
	if policy.Decide(withoutSamples(test)).Status.Red() {
		stopped.Stopped = "it failed its retries, and samples that meet a system error cannot clear it"
		return stopped, true
	}
	// Among samples, an error gets as many attempts in a row as it would have had at the start.
	latest := test.Attempts[max(len(test.Attempts)-plain.Allowed, 0):]
	stopped.Stopped = "its samples kept ending in a system error"
	return stopped, !slices.ContainsFunc(latest, func(a result.Attempt) bool { return !errored(a) })
}

func (g *Gate) setShare(id result.TestID, share float64) {
	if g.shares == nil {
		g.shares = map[result.TestID]float64{}
	}
	g.suite, g.shares[id] = g.suite+share-g.shares[id], share
}

// sampleRange is how many attempts a judged test gets in all, samples included.
func (g *Gate) sampleRange(allowed int) (fewest, most int) {
	switch {
	case g.Costly:
		return 1, allowed
	case g.Mode == Thorough:
		return thoroughSamples, 2 * result.AttemptLimit
	case g.suite > suiteUnclear && g.suite < suiteCertain:
		return suiteSamples, result.AttemptLimit
	}
	return 1, result.AttemptLimit
}

func withoutSamples(test retry.Progress) retry.Progress {
	test.Attempts = slices.DeleteFunc(slices.Clone(test.Attempts), func(a result.Attempt) bool { return a.Sample })
	return test
}
