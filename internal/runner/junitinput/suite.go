package junitinput

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/rounds"
	"github.com/org/llm-e2e-action/internal/text"
)

// A suite is every test that the command has reported so far.
type suite struct {
	rounds.Loop
	session *ledger.Session
	tests   []*rounds.Test
	groups  []*group
	byName  map[result.TestID]*group
	names   result.Names
	// blocked says that the last round skipped a test because another had failed.
	blocked bool
}

// A group is the tests that reports call by one name. Nearly always there is one.
type group struct {
	name  result.TestID
	tests []*rounds.Test
}

func newSuite(session *ledger.Session) *suite {
	return &suite{
		Loop: rounds.Loop{Session: session}, session: session, byName: map[result.TestID]*group{}, names: result.Names{},
	}
}

// due returns the names of the tests that are to run again.
func (s *suite) due() []string {
	var names []string
	for _, g := range s.groups {
		if slices.ContainsFunc(g.tests, func(t *rounds.Test) bool { return t.Again }) {
			names = append(names, g.name.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// selection is the names that the next round must run, or none if it must run everything.
func (s *suite) selection() []string {
	if s.blocked {
		return nil
	}
	return s.due()
}

// record takes the testcases of one round.
func (s *suite) record(cases []junit.Case) {
	s.blocked = slices.ContainsFunc(cases, skippedAfterFailure)
	reported := map[result.TestID][]junit.Case{}
	for _, c := range cases {
		name := c.ID()
		if s.byName[name] == nil {
			s.byName[name] = &group{name: name}
			s.groups = append(s.groups, s.byName[name])
		}
		reported[name] = append(reported[name], c)
	}
	var late []string
	for _, g := range s.groups {
		late = append(late, s.recordGroup(g, reported[g.name])...)
	}
	if s.Round() > 1 && len(late) > 0 {
		s.session.Warn(fmt.Sprintf("Run %d of the command reported tests that the first run lacked: %s. If the command stops at "+
			"its first failure, turn that off: tests that it never reports cannot be seen.", s.Round(), text.Some(late)))
	}
}

// skippedAfterFailure recognises the later steps of a sequence, as in Ginkgo's
// Ordered containers or under TestNG's dependsOnMethods.
func skippedAfterFailure(c junit.Case) bool {
	reason := strings.ToLower(c.Attempts[0].Message)
	blamesAnother := strings.Contains(reason, "failed") || strings.Contains(reason, "depends on")
	return c.Status == result.Skipped && blamesAnother && !strings.Contains(reason, "expected fail")
}

// recordGroup takes what one round said under one name, and returns the names of tests that are new.
func (s *suite) recordGroup(g *group, cases []junit.Case) (added []string) {
	// Tests of one name may come in another order each time. So that one's pass never clears another's failure, a pass
	// counts only when all of them ran and passed.
	red := slices.IndexFunc(cases, func(c junit.Case) bool { return c.Status.Red() })
	absent := 0
	for _, t := range g.tests {
		if t.Status != result.Skipped {
			absent++
		}
	}
	for _, c := range cases {
		if c.Status != result.Skipped {
			absent--
		}
	}
	for i, t := range g.tests {
		switch present := i < len(cases); {
		case !t.Again:
			if present && cases[i].Status != result.Skipped {
				s.recordCase(t, cases[i])
			}
		case present && (cases[i].Status.Red() || len(cases) == 1 && len(g.tests) == 1):
			s.recordCase(t, cases[i])
		case red >= 0:
			s.recordCase(t, cases[red])
		case present && absent <= 0:
			s.recordCase(t, cases[i])
		}
	}
	for _, c := range cases[min(len(g.tests), len(cases)):] {
		if s.Round() == 1 || c.Status != result.Skipped {
			t := &rounds.Test{ID: result.TestID{Suite: c.Suite, Name: s.names.Claim(c.Suite, c.Name)}, Rounds: s.Round()}
			s.tests, g.tests, added = append(s.tests, t), append(g.tests, t), append(added, t.ID.Name)
			s.recordCase(t, c)
		}
	}
	return added
}

// recordCase records each attempt of c. The framework's own retries are held to the policy like ours, and a test that
// has failed them all gets no more.
func (s *suite) recordCase(t *rounds.Test, c junit.Case) {
	settled := t.Recorded() && t.Status != result.Skipped && !t.Again
	for i, attempt := range c.Attempts {
		if i > 0 && !settled && !t.Again && t.Status.Red() && !c.Status.Red() {
			s.session.Warn(c.Name + " passed on one of its framework's own retries, which does not count: " +
				"max-attempts or retry-on had ruled that retry out.")
		}
		exhausted := i > 0 && i == len(c.Attempts)-1 && c.Status.Red()
		s.Record(t, ledger.AttemptReport{Attempt: attempt.Attempt, Facts: attempt.Facts, Exhausted: exhausted})
	}
}
