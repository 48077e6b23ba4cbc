package gate

import (
	"slices"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
)

// past is what the gate reads from a history: each test's usual pass rate, and the drops that have not ended. The runs
// of a drop are left out of the usual rate, which would otherwise follow a regression down.
type past struct {
	tests map[result.TestID]record
	// suite is set if the whole suite has dropped, and retried and executed then count the tests of the runs before.
	suite             *result.SuiteDrop
	retried, executed int
}

type record struct {
	usual history.Counts
	drop  *drop
}

// A drop is a fall in a test's pass rate on the default branch.
type drop struct {
	since result.Since
	// latest counts the attempts since then, and recovering those of the last runs, if they look healthy again.
	latest, recovering history.Counts
	// proven is false if the evidence is enough to excuse a pull request, but not to say that this test has regressed.
	proven bool
}

const (
	// dropRuns is how many of a drop's latest runs show the pass rate that the default branch has now.
	dropRuns = 20
	// briefRuns is the longest drop whose runs count as healthy once it has ended.
	briefRuns = 5
	// undecidedRuns is how long the evidence may stay between its bounds. The runs then count as healthy.
	undecidedRuns = 30
	// One test adds at most mostShare to the evidence for a drop in the suite, so that a few dead tests do not make one.
	mostShare = 1.5
)

func readPast(baseline history.Baseline) *past {
	p := &past{tests: make(map[result.TestID]record, len(baseline.Known))}
	suite := newScan(baseline.Runs, baseline.Known, suiteRegressed, suiteRecovered)
	suite.weigh = func(usual, now history.Counts) float64 { return min(suiteEvidence(usual, now), mostShare) }
	for run := range baseline.Runs {
		suite.add(run)
	}
	suiteRuns := suite.dropRuns()
	if len(suiteRuns) > 0 {
		p.suite = &result.SuiteDrop{Since: suite.since}
		p.suite.Retried, p.suite.Executed = suite.retryRate(suiteRuns)
		p.retried, p.executed = suite.retryRate(suite.healthy)
		suite.unhealthy = append(suite.unhealthy, suite.undecided...)
	}
	for i, test := range baseline.Known {
		own := newScan(baseline.Runs, baseline.Known[i:i+1], testRegressed(baseline.Tests), testRecovered)
		own.weigh, own.leftOut = testEvidence, suite.unhealthy
		found := own.readTest()
		if found.drop == nil && p.suite != nil && found.usual.Runs > 0 {
			// A test that has often passed since then, and never failed, has no part in the suite's drop.
			if latest := sum(test, baseline.Runs, suiteRuns); latest.Failures > 0 || !judgeable(latest) {
				found.drop = &drop{since: suite.since, latest: latest}
			}
		}
		p.tests[test.ID] = found
	}
	return p
}

// A scan goes through the runs in order, and finds where some tests' pass rates dropped and where they recovered. It is
// Page's cumulative sum: it collects runs while they speak for a change, and starts again when they no longer do.
type scan struct {
	runs  []history.Run
	tests []history.Usual
	weigh func(usual, now history.Counts) float64
	// dropped and recovered are the evidence at which the scan changes its mind.
	dropped, recovered float64
	// leftOut lists, in order, runs that are not healthy for another reason.
	leftOut []int

	// Each run so far is in one of these lists, unless it is healthy and no longer recent. usual and collected have each
	// test's counts in the healthy and the undecided runs, and evidence weighs the one against the other.
	healthy, unhealthy, undecided []int
	usual, collected              []history.Counts
	evidence                      float64
	// While inDrop, the drop's runs are unhealthy[start:], and found says that the gate named it in one of them.
	inDrop, found bool
	start         int
	since         result.Since
}

func newScan(runs []history.Run, tests []history.Usual, dropped, recovered float64) *scan {
	counts := func() []history.Counts { return make([]history.Counts, len(tests)) }
	return &scan{runs: runs, tests: tests, dropped: dropped, recovered: recovered, usual: counts(), collected: counts()}
}

func (s *scan) add(run int) {
	s.undecided, s.evidence = append(s.undecided, run), 0
	for i, test := range s.tests {
		s.collected[i] = s.collected[i].Plus(test.In(&s.runs[run]).Counts())
		if judgeable(s.usual[i]) && s.collected[i].Runs > 0 {
			s.evidence += s.weigh(s.usual[i], s.collected[i])
		}
	}
	switch {
	case !s.inDrop && s.evidence >= s.dropped:
		s.beginDrop(s.runs[s.undecided[0]].Since())
	case s.inDrop && s.evidence > 0:
		s.countAsDropped()
	case !s.inDrop && s.evidence <= 0, s.evidence <= s.recovered, len(s.undecided) > undecidedRuns:
		s.countAsHealthy()
	}
}

func (s *scan) beginDrop(since result.Since) {
	s.inDrop, s.start, s.since = true, len(s.unhealthy), since
	s.countAsDropped()
}

func (s *scan) countAsDropped() {
	s.unhealthy, s.undecided = append(s.unhealthy, s.undecided...), s.undecided[:0]
	clear(s.collected)
}

func (s *scan) countAsHealthy() {
	// A bad day that passes by itself is part of the usual. Leaving it out would make the baseline too good to meet.
	if s.inDrop && !s.found && len(s.unhealthy)-s.start <= briefRuns {
		s.undecided, s.unhealthy = slices.Concat(s.unhealthy[s.start:], s.undecided), s.unhealthy[:s.start]
	}
	for _, run := range s.undecided {
		// A test that was added during a drop has no other runs to go by.
		if _, leftOut := slices.BinarySearch(s.leftOut, run); leftOut && judgeable(s.usual[0]) {
			continue
		}
		s.healthy = append(s.healthy, run)
		for i, test := range s.tests {
			if s.usual[i] = s.usual[i].Plus(test.In(&s.runs[run]).Counts()); len(s.healthy) > history.RecentRuns {
				s.usual[i] = s.usual[i].Minus(test.In(&s.runs[s.healthy[0]]).Counts())
			}
		}
		s.healthy = s.healthy[max(len(s.healthy)-history.RecentRuns, 0):]
	}
	s.inDrop, s.found, s.undecided = false, false, s.undecided[:0]
	clear(s.collected)
}

// dropRuns returns the latest runs of a drop that has not ended.
func (s *scan) dropRuns() []int {
	if !s.inDrop {
		return nil
	}
	runs := slices.Concat(s.unhealthy[s.start:], s.undecided)
	return runs[max(len(runs)-dropRuns, 0):]
}

// readTest scans a single test. Where the gate found it regressed at the time, that holds.
func (s *scan) readTest() record {
	test := s.tests[0]
	for run := range s.runs {
		if test.In(&s.runs[run]).Counts().Runs == 0 {
			continue
		}
		found, regressed := test.RegressionIn(&s.runs[run])
		if s.found = s.found || regressed; !regressed || s.inDrop {
			s.add(run)
			continue
		}
		if found.Runs > s.usual[0].Runs+len(s.undecided) {
			// The healthy runs are leaving the window.
			s.usual[0], s.healthy = found.Counts, nil
		}
		s.undecided = append(s.undecided, run)
		if first := s.runs[s.undecided[0]].Since(); len(s.undecided) > 1 {
			found.Since = first
		}
		s.beginDrop(found.Since)
	}
	switch {
	case s.inDrop:
		return record{s.usual[0], &drop{s.since, sum(test, s.runs, s.dropRuns()), s.collected[0], true}}
	case len(s.undecided) > 0 && s.evidence >= testLikelyDropped:
		return record{s.usual[0], &drop{since: s.runs[s.undecided[0]].Since(), latest: s.collected[0]}}
	}
	s.countAsHealthy()
	return record{usual: s.usual[0]}
}

func (s *scan) retryRate(runs []int) (retried, executed int) {
	for _, run := range runs {
		for _, attempts := range s.runs[run].Outcomes {
			if attempts.Executed() {
				executed++
			}
			if attempts.Retried() {
				retried++
			}
		}
	}
	return retried, executed
}

func sum(test history.Usual, runs []history.Run, chosen []int) (counts history.Counts) {
	for _, run := range chosen {
		counts = counts.Plus(test.In(&runs[run]).Counts())
	}
	return counts
}
