package gotest

import (
	"fmt"
	"slices"
	"time"

	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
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
	var unseen []ledger.ID
	for _, name := range s.run.selected(s.name) {
		if s.nodes[key{name: name}] == nil {
			unseen = append(unseen, ledger.ID{Suite: s.name, Name: name})
		}
	}
	s.run.client.Expect(unseen)
}

// retry launches rounds until the ledger grants no more.
func (s *suite) retry() {
	for !s.broken && s.waitForRound() {
		s.round++
		var names []string
		var owed []*node
		for _, top := range s.tops {
			if !top.holdsOwed() {
				continue
			}
			top.launches++
			names = append(names, top.name)
			top.walk(func(n *node) bool {
				if n.independent = n.independent || s.isSuiteMethod(n); n.owed {
					owed = append(owed, n)
				}
				return true
			})
		}
		slices.Sort(names)
		s.launchAll(s.run.selection.batches(slices.Compact(names), s.leaveOut))
		for _, n := range owed {
			if n.filedIn != s.round {
				n.record(s.run.client.Missed(s.id(n), n.top().launches))
			}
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
	select {
	case <-time.After(wait):
	case <-s.run.ctx.Done():
	}
	return s.run.ctx.Err() == nil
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
