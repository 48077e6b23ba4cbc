package junitinput

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
)

// A suite is every test that the command has reported so far.
type suite struct {
	launch *ledger.Launch
	round  int
	groups []*namesakes
	byName map[result.TestID]*namesakes
	names  result.Names
	// blocked says that the last round skipped a test because another had failed.
	blocked bool
}

// namesakes are the tests that reports call by one name. Nearly always there is one.
type namesakes struct {
	name  result.TestID
	tests []*test
}

type test struct {
	id    result.TestID
	grant ledger.Grant
}

func newSuite(launch *ledger.Launch) *suite {
	return &suite{launch: launch, byName: map[result.TestID]*namesakes{}, names: result.Names{}}
}

// owed returns the names of the tests that are to run again.
func (s *suite) owed() []string {
	var names []string
	for _, group := range s.groups {
		if slices.ContainsFunc(group.tests, func(t *test) bool { return t.grant.Again }) {
			names = append(names, group.name.Name)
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
	return s.owed()
}

func (s *suite) wait() time.Duration {
	longest := 0.0
	for _, group := range s.groups {
		for _, t := range group.tests {
			if t.grant.Again {
				longest = max(longest, t.grant.WaitSeconds)
			}
		}
	}
	return time.Duration(longest * float64(time.Second))
}

// file records one round.
func (s *suite) file(cases []junit.Case) {
	s.round++
	s.blocked = slices.ContainsFunc(cases, skippedAfterFailure)
	reported := map[*namesakes][]junit.Case{}
	for _, c := range cases {
		name := c.ID()
		if s.byName[name] == nil {
			s.byName[name] = &namesakes{name: name}
			s.groups = append(s.groups, s.byName[name])
		}
		reported[s.byName[name]] = append(reported[s.byName[name]], c)
	}
	// With no results at all the run is over, and its problem says why.
	if len(cases) == 0 {
		return
	}
	var late []string
	for _, group := range s.groups {
		late = append(late, s.fileGroup(group, reported[group])...)
	}
	if s.round > 1 && len(late) > 0 {
		s.launch.Warn(fmt.Sprintf("Run %d of the command reported tests that the first run lacked: %s. "+
			"If the command stops at its first failure, turn that off: tests that it never reports cannot be seen.", s.round, listed(late)))
	}
}

// skippedAfterFailure recognises the later steps of a sequence, as in Ginkgo's
// Ordered containers or under TestNG's dependsOnMethods.
func skippedAfterFailure(c junit.Case) bool {
	reason := strings.ToLower(c.Attempts[0].Message)
	return c.Status == result.Skipped && !strings.Contains(reason, "expected fail") && (strings.Contains(reason, "failed") || strings.Contains(reason, "depends on"))
}

// fileGroup files what one round said under one name, and returns the names of tests that are new.
func (s *suite) fileGroup(group *namesakes, cases []junit.Case) (added []string) {
	// Namesakes may come in another order each time. So that one's pass never
	// clears another's failure, a pass counts only when all of them pass.
	red := slices.IndexFunc(cases, func(c junit.Case) bool { return c.Status.Red() })
	executed := 0
	for _, c := range cases {
		if c.Status != result.Skipped {
			executed++
		}
	}
	for _, t := range group.tests {
		if t.grant.Status != result.Skipped {
			executed--
		}
	}
	for i, t := range group.tests {
		switch present := i < len(cases); {
		case !t.grant.Again:
			if present && cases[i].Status != result.Skipped {
				s.fileCase(t, cases[i])
			}
		case present && (cases[i].Status.Red() || len(cases) == 1 && len(group.tests) == 1):
			s.fileCase(t, cases[i])
		case red >= 0:
			s.fileCase(t, cases[red])
		case present && executed >= 0:
			s.fileCase(t, cases[i])
		default:
			t.grant = s.launch.Missed(t.id, s.round)
		}
	}
	for _, c := range cases[min(len(group.tests), len(cases)):] {
		if s.round == 1 || c.Status != result.Skipped {
			t := s.add(group)
			s.fileCase(t, c)
			added = append(added, t.id.Name)
		}
	}
	return added
}

func (s *suite) add(group *namesakes) *test {
	t := &test{id: group.name}
	t.id.Name = s.names.Claim(t.id.Suite, t.id.Name)
	group.tests = append(group.tests, t)
	return t
}

// fileCase files each attempt of c. The framework's own retries are held to
// the policy like ours, and a test that has failed them all gets no more.
func (s *suite) fileCase(t *test, c junit.Case) {
	settled := t.grant.Status != "" && t.grant.Status != result.Skipped && !t.grant.Again
	for i, attempt := range c.Attempts {
		launches := s.round
		if i > 0 && i == len(c.Attempts)-1 && c.Status.Red() {
			launches = result.AttemptLimit
		}
		if i > 0 && !settled && !t.grant.Again && t.grant.Status.Red() && !c.Status.Red() {
			s.launch.Warn(fmt.Sprintf("%s passed on one of its framework's own retries, which does not count: max-attempts or retry-on had ruled that retry out.", c.Name))
		}
		t.grant = s.launch.File(ledger.Filing{Test: t.id, Attempt: attempt.Attempt, Failure: attempt.Failure, Launches: launches})
	}
}
