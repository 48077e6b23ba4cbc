package gotest

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
	"github.com/org/llm-e2e-action/internal/runner/rounds"
	"github.com/org/llm-e2e-action/internal/text"
)

// maxResumes bounds the processes that follow a crash, as each may cost a whole -timeout.
const maxResumes = 2

// resume runs the package again after a crash, without the tests that the round has seen.
func (s *suite) resume(crashed selection) {
	for range maxResumes {
		rest := selection{run: crashed.run, skip: slices.Clone(crashed.skip)}
		for _, top := range s.tops {
			for _, name := range top.seen(s.Round()) {
				rest.skip = append(rest.skip, exactly(name))
			}
		}
		if s.run.ctx.Err() != nil || !s.runProcess(rest) {
			return
		}
	}
	if s.run.ctx.Err() == nil {
		s.problem(result.NotRun,
			fmt.Sprintf("the test binary died %d times, so any tests after the last crash did not run", maxResumes+1), "")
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

// retry runs the package's rounds, and prints its closing line.
func (s *suite) retry() {
	s.Retry(s.run.ctx, s.planRounds)
	s.retrySpecs()
	s.runBenchmarks()
	s.warnOfUnseen()
	s.finish()
}

// planRounds gives the next round, and those that run in parallel with it. Each runs whole top-level tests.
func (s *suite) planRounds() (planned []rounds.Round) {
	if s.broken || !s.anyDue() {
		return nil
	}
	var tops [][]string
	companions := s.companions()
	for _, top := range s.tops {
		if !top.holdsDue() {
			continue
		}
		// A process runs all of a test's due subtests, so it has only as many parallel rounds as each of them may.
		atOnce := math.MaxInt
		var tests []*rounds.Test
		top.walk(func(n *node) bool {
			if tests, n.independent = append(tests, &n.Test), n.independent || s.isSuiteMethod(n); n.Again {
				atOnce = min(atOnce, max(n.AtOnce, 1))
			}
			return true
		})
		for i := range atOnce {
			if i == len(planned) {
				planned, tops = append(planned, rounds.Round{}), append(tops, nil)
			}
			planned[i].Tests, tops[i] = append(planned[i].Tests, tests...), append(tops[i], top.name)
		}
	}
	batches := make([][]selection, len(planned))
	leaveOut := func(top string) []string { return s.leaveOut(top, companions) }
	for i, names := range tops {
		for top, runs := range companions {
			if runs && !top.holdsDue() {
				names = append(names, top.name)
				top.walk(func(n *node) bool {
					planned[i].Tests = append(planned[i].Tests, &n.Test)
					return true
				})
			}
		}
		slices.Sort(names)
		batches[i] = s.run.selection.batches(slices.Compact(names), leaveOut, patternLimit())
		planned[i].Run = func() { s.runAll(batches[i]) }
	}
	if len(planned) > 1 {
		s.overlap(planned, batches)
	}
	return planned
}

func (s *suite) leaveOut(top string, companions map[*node]bool) []string {
	if s.nodes[key{top, 1}] != nil {
		// A pattern cannot tell tests of one name apart.
		return nil
	}
	n := s.nodes[key{name: top}]
	if companions[n] {
		return n.leaveOut(retry.UnitTest)
	}
	return n.leaveOut(s.run.client.Settings.RetryUnit)
}

func (s *suite) runAll(batches []selection) {
	for _, batch := range batches {
		if !s.broken && s.runProcess(batch) {
			s.resume(batch)
		}
	}
}

func (s *suite) anyDue() bool { return slices.ContainsFunc(s.tops, (*node).holdsDue) }

func (s *suite) red() bool {
	return s.hasProblem || slices.ContainsFunc(s.tops, func(top *node) bool { return top.any((*node).failsRun) })
}

// finish prints the package's closing line, which now takes the retries into account.
func (s *suite) finish() {
	s.run.binaries.remove(s.name)
	s.keepVerdicts()
	for _, top := range s.tops {
		top.walk(func(n *node) bool {
			if n.red() && !n.failsRun() {
				s.run.printer.quarantined(s.name, n.name)
			}
			return true
		})
	}
	s.run.printer.result(s.resultLine, s.processes > 1 || s.red() != strings.HasPrefix(s.resultLine, "FAIL"), s.red())
	if s.repeated > 0 && s.run.client.Settings.RetryUnit != retry.UnitSubtest {
		s.run.client.Warn(fmt.Sprintf("In %s, passing subtests ran again %s beside a retried one, in case it "+
			"depends on them. If they are independent, set retry-unit: subtest.",
			s.name, text.Count(s.repeated, "time")))
	}
}
