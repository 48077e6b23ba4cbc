package gotest

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/delay"
	"github.com/org/llm-e2e-action/internal/text"
)

// maxResumes bounds the launches that follow a crash, as each may cost a whole -timeout.
const maxResumes = 2

// resume launches the package again after a crash, without the tests that the round has seen.
func (s *suite) resume(crashed selection) {
	for range maxResumes {
		rest := selection{run: crashed.run, skip: slices.Clone(crashed.skip)}
		for _, top := range s.tops {
			for _, name := range top.seen(s.round) {
				rest.skip = append(rest.skip, exactly(name))
			}
		}
		if s.run.ctx.Err() != nil || !s.launch(rest) {
			return
		}
	}
	if s.run.ctx.Err() == nil {
		s.problem(result.NotRun, fmt.Sprintf("the test binary died %d times, so any tests after the last crash did not run", maxResumes+1), "")
		s.expectListed()
	}
}

// expectListed has the ledger mark the package's tests that never started as not run.
func (s *suite) expectListed() {
	var unseen []result.TestID
	for _, name := range s.run.selected(s.name) {
		if s.nodes[key{name: name}] == nil {
			unseen = append(unseen, result.TestID{Suite: s.name, Name: name})
		}
	}
	s.run.client.Expect(unseen)
}

// A round gives one more attempt to the owed tests below some top-level tests.
type round struct {
	tops    []*node
	batches []selection
}

// retry launches rounds until the ledger grants no more.
func (s *suite) retry() {
	for !s.broken && s.waitForRound() {
		if rounds := s.planRounds(); len(rounds) > 1 {
			s.overlap(rounds)
		} else {
			s.play(rounds[0], func() { s.launchAll(rounds[0].batches) })
		}
	}
}

// planRounds gives the next round, and those that may run beside it.
func (s *suite) planRounds() (rounds []round) {
	for _, top := range s.tops {
		if !top.holdsOwed() {
			continue
		}
		// A launch runs all of a test's owed subtests, so they overlap only as far as each may.
		atOnce := math.MaxInt
		top.walk(func(n *node) bool {
			if n.independent = n.independent || s.isSuiteMethod(n); n.owed {
				atOnce = min(atOnce, max(n.atOnce, 1))
			}
			return true
		})
		rounds = append(rounds, make([]round, max(atOnce-len(rounds), 0))...)
		for i := range atOnce {
			rounds[i].tops = append(rounds[i].tops, top)
		}
	}
	for i := range rounds {
		var names []string
		for _, top := range rounds[i].tops {
			names = append(names, top.name)
		}
		slices.Sort(names)
		rounds[i].batches = s.run.selection.batches(slices.Compact(names), s.leaveOut, patternLimit())
	}
	return rounds
}

// play has launch file a round's attempts, and tells the ledger which owed tests it did not reach.
func (s *suite) play(r round, launch func()) {
	s.round++
	var owed []*node
	for _, top := range r.tops {
		top.launches++
		top.walk(func(n *node) bool {
			if n.owed {
				owed = append(owed, n)
			}
			return true
		})
	}
	launch()
	for _, n := range owed {
		if n.filedIn != s.round {
			n.record(s.run.client.Missed(s.id(n), n.top().launches))
		}
	}
}

func (s *suite) leaveOut(top string) []string {
	if s.nodes[key{top, 1}] != nil {
		// A pattern cannot tell namesakes apart.
		return nil
	}
	return s.nodes[key{name: top}].leaveOut(s.run.client.Settings.RetryUnit)
}

func (s *suite) launchAll(batches []selection) {
	for _, batch := range batches {
		if !s.broken && s.launch(batch) {
			s.resume(batch)
		}
	}
}

func (s *suite) owes() bool { return slices.ContainsFunc(s.tops, (*node).holdsOwed) }

// waitForRound sits out the longest backoff, and reports whether there is a round to launch.
func (s *suite) waitForRound() bool {
	if !s.owes() {
		return false
	}
	var wait time.Duration
	for _, n := range s.nodes {
		if n.owed {
			wait = max(wait, n.wait)
		}
	}
	return delay.Sleep(s.run.ctx, wait)
}

// finish prints the package's closing line, which now takes the retries into account.
func (s *suite) finish() {
	red := s.troubled || slices.ContainsFunc(s.tops, func(top *node) bool { return top.any(func(n *node) bool { return n.red }) })
	s.run.printer.result(s.resultLine, s.launches > 1, red)
	if s.repeated > 0 && s.run.client.Settings.RetryUnit != UnitSubtest {
		s.run.client.Warn(fmt.Sprintf("In %s, passing subtests ran again %s beside a retried one, in case it depends on them. If they are independent, set retry-unit: subtest.",
			s.name, text.Count(s.repeated, "time")))
	}
}
