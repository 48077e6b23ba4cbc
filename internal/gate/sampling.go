package gate

import (
	"slices"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
)

// Decide is [retry.Policy.Decide] with the history of test id taken into account.
func (g *Gate) Decide(policy retry.Policy, id result.TestID, test retry.Progress) retry.Decision {
	s, quarantined := g.subject(id, test.Attempts), g.Quarantine.holds(test.Name)
	adaptive := policy.Adaptive || test.Options.Adaptive
	if adaptive && g.judges(s, 0, quarantined) && !s.excused {
		test.AdaptiveAttempts = attemptsNeeded(s.usual, g.Baseline.Tests)
	}
	plain := policy.Decide(test)
	// A test with no proven drop of its own may just have been unlucky. Samples clear it if they show its usual rate.
	unlucky := s.excused && !s.drop.proven && !plain.Again && policy.Decide(withoutSamples(test)).Status == result.Failed
	if unlucky {
		s.expected, s.excused = s.usual, false
	}
	judged := g.judges(s, plain.Allowed, quarantined)
	if judged && !unlucky && s.request != result.Unchanged {
		g.setShare(id, suiteEvidence(s.expected, s.pooled))
	}
	// Adaptive attempts alone would hide regressions, so they bring the gate with them.
	enforced := judged && (g.Mode.Enforced() || adaptive)
	decision := plain
	if plain.Status != result.Errored && plain.Status != result.Skipped {
		decision = g.sample(policy, s, test, plain, enforced)
	}
	if decision.Quarantined = quarantined; unlucky && decision.Status == result.Failed && decision.Stopped != "" {
		decision.Stopped = "it failed its retries, and nothing shows that this was bad luck"
	}
	return decision
}

// sample returns the test's status, and asks for a sample if the gate or min-samples wants one.
func (g *Gate) sample(policy retry.Policy, s subject, test retry.Progress, plain retry.Decision, enforced bool) retry.Decision {
	decision, unclear := withoutClearing(policy, test, plain), false
	if enforced {
		decision, unclear = g.judge(policy, s, test, plain)
	} else if s.isNew && g.Mode.Enforced() && !g.Costly && plain.Allowed > 1 && !decision.Status.Red() {
		unclear = test.Left(newTestSamples) > 0 && g.added.of(s.id, g.Shards) <= sampledNewTests
	}
	required := test.Left(g.MinSamples) > 0 && !policy.OptedOut(test)
	stopped, stop := stopAtErrors(policy, test, plain)
	switch last := test.Last(); {
	case stop && (stopped.Status == result.Errored || !decision.Status.Red()):
		return stopped
	case stop, decision.Again, last.Outcome != result.OutcomePassed && !policy.Retries(last):
		return decision
	}
	cost := 0
	switch {
	case required, unclear && test.Prepaid:
	case !unclear:
		return decision
	case test.RunFailed && !g.OnBase && g.Mode != Thorough:
		if decision.Status.Red() && decision.Stopped == "" {
			decision.Stopped = "the run had already failed, so no samples were spent on clearing it"
		}
		return decision
	// Sampling a test that has passed leaves half of the budget to tests that still need a retry.
	case test.Spent >= policy.Budget, !plain.Status.Red() && test.Spent >= policy.Budget/2:
		return decision
	default:
		cost = 1
	}
	sample := retry.Decision{Status: decision.Status, Allowed: plain.Allowed, Again: true, Sample: true, Cost: cost}
	if !test.Prepaid {
		sample.WaitSeconds = retry.Backoff(test.Attempts).Seconds()
	}
	return sample
}

// judge returns what holds for a judged test if it gets no further sample, and whether it should get one.
func (g *Gate) judge(policy retry.Policy, s subject, test retry.Progress, plain retry.Decision) (_ retry.Decision, unclear bool) {
	a, evidence, decision := g.aim(s), s.evidence(), plain
	if g.Costly {
		a.most = plain.Allowed
	}
	unclear = (s.pooled.Failures > 0 || a.eager) && evidence > a.cleared || len(test.Attempts) < a.fewest
	// Only the test's usual rate can show that failed retries were bad luck, and no sample can make up for a quota.
	mayClear := !s.excused && !policy.HasQuota(test.Name)
	failed := retry.Decision{Status: result.Failed, Allowed: plain.Allowed, Stopped: g.regression(s)}
	switch {
	case failed.Stopped != "" && (evidence >= a.regressed || !plain.Again):
		// The evidence may all be from an earlier run. This one then goes on for as long as it passes.
		decision, unclear = failed, evidence < a.regressed || s.now.Failures == 0
	case plain.Again:
	case !mayClear:
		decision = withoutClearing(policy, test, plain)
		unclear = unclear && !decision.Status.Red()
	case plain.Status.Red():
		unclear = true
	case evidence >= a.suspect && (s.earlier.Failed || policy.Decide(withoutSamples(test)).Status.Red()):
		decision.Status, decision.Stopped = result.Failed, "its samples did not clear it: "+s.contrast()
	}
	return decision, unclear && test.Left(a.most) > 0
}

// withoutClearing is plain, but for a test that failed its retries: a pass among its samples leaves that failed.
func withoutClearing(policy retry.Policy, test retry.Progress, plain retry.Decision) retry.Decision {
	if !test.Last().Sample {
		return plain
	}
	if own := policy.Decide(withoutSamples(test)); own.Status.Red() {
		return retry.Decision{Status: own.Status, Allowed: own.Allowed, Stopped: own.Stopped}
	}
	return plain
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

func withoutSamples(test retry.Progress) retry.Progress {
	test.Attempts = slices.DeleteFunc(slices.Clone(test.Attempts), func(a result.Attempt) bool { return a.Sample })
	return test
}
