package gate

import (
	"math"

	"github.com/org/llm-e2e-action/internal/result"
)

// An aim is how hard the gate looks at one test. A test whose request has changed is the likeliest to have regressed,
// so it gets more samples and needs less evidence. One that asks the same as before gets fewer, and needs more.
type aim struct {
	// fewest and most are the test's attempts in all, samples included.
	fewest, most int
	// Sampling stops once the evidence is down at cleared, or up at regressed. It starts at the first failure, or at once
	// if the aim is eager.
	cleared, regressed float64
	eager              bool
	// From suspect, a pass among the samples does not clear the failed retries.
	suspect float64
}

const (
	// closelyWatched is how many of a run's changed tests are sampled until they are well cleared.
	closelyWatched = 10
	// longestAim is the most attempts of a test whose request is known.
	longestAim = 30
	// unchangedDoubt is odds of ten to one, by which a test whose request is unchanged needs more evidence.
	unchangedDoubt = 2.3
	// A test that passes gets suiteSamples attempts while the suite is in doubt, and always thoroughSamples under Thorough.
	suiteSamples, thoroughSamples = 4, 5
	// Each of the first sampledNewTests new tests gets newTestSamples attempts.
	sampledNewTests, newTestSamples = 20, 5
)

func (g *Gate) aim(s subject) aim {
	a := aim{fewest: 1, most: result.AttemptLimit}
	a.cleared, a.suspect, a.regressed = testCleared, testSuspect, testRegressed(g.Baseline.Tests)
	switch {
	case s.unrecovered():
		a.cleared, a.regressed, a.eager = math.Inf(-1), testSuspect, true
	case s.request == result.Changed:
		// The tests report one by one, so how many have changed is not known yet. Each further one needs more evidence,
		// which keeps the chance of a false alarm small however many there are.
		rank := g.changed.of(s.id, g.Shards)
		a.regressed, a.fewest = math.Log(min(18*math.Pow(float64(max(rank, 4)), 2), 6*math.Exp(a.regressed))), 2
		if rank <= closelyWatched {
			a.cleared, a.most, a.eager = changedCleared, longestAim, true
		}
	case s.request == result.Unchanged && g.Mode != Thorough:
		a.cleared, a.most = unchangedCleared, longestAim
		a.suspect, a.regressed = a.suspect+unchangedDoubt, a.regressed+unchangedDoubt
	}
	switch {
	case g.Costly:
		a.fewest = 1
	case g.Mode == Thorough:
		a.fewest, a.most = thoroughSamples, 2*result.AttemptLimit
	case s.request != result.Unchanged && g.suite > suiteUnclear && g.suite < suiteCertain:
		a.fewest = suiteSamples
	}
	return a
}

// ranks numbers tests in the order that they are first seen.
type ranks map[result.TestID]int

// of gives a test's rank in the whole suite, from 1, as if each of so many shards had seen as many tests.
func (r *ranks) of(id result.TestID, shards int) int {
	if *r == nil {
		*r = ranks{}
	}
	if (*r)[id] == 0 {
		(*r)[id] = len(*r) + 1
	}
	return (*r)[id] * max(shards, 1)
}
