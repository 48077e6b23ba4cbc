package gotest

import (
	"maps"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
)

// A crash is a test binary that ended before its tests did.
type crash struct {
	verdict classify.Verdict
	report  string
	// victims were executing at the time. Tests that were only waiting their turn are not among them.
	victims []*execution
}

// diedEarly reports whether the binary ended without finishing m.Run.
func (s *stream) diedEarly(packagePassed bool) bool {
	return len(s.open) > 0 || !packagePassed && s.summary == "" && s.started
}

// inquest finds who was running when the binary died, and delivers the
// failures that had nothing to do with it.
func (s *stream) inquest() crash {
	c := crash{report: s.death.String()}
	switch c.verdict = classify.GoCrash(c.report); {
	case c.verdict.Kind == result.Timeout:
	case c.report == "":
		c.verdict.Rule, c.verdict.Message = "never_ended", "the test binary exited"
	case len(s.held) > 0:
		c.victims = []*execution{s.panicked(c.report)}
	}
	for _, x := range s.held {
		if len(c.victims) == 0 || !x.contains(c.victims[0]) {
			s.hand(x)
		}
	}
	s.held = nil

	var waiting []*execution
	for _, name := range slices.Sorted(maps.Keys(s.open)) {
		switch x := s.open[name]; {
		case !x.running() || x.hasChild((*execution).running):
		case x.hasChild(paused):
			waiting = append(waiting, x)
		default:
			c.victims = append(c.victims, x)
		}
	}
	if len(c.victims) == 0 {
		c.victims = waiting
	}
	return c
}

// panicked picks the culprit from the held failures: a panic fails its test
// and then each of that test's parents.
func (s *stream) panicked(report string) *execution {
	culprit := s.held[len(s.held)-1]
	// The first trace is the panicking goroutine's, and goroutine 1 starts the top-level tests.
	if _, creator, _ := strings.Cut(report, "\ncreated by "); strings.HasPrefix(creator, "testing.(*T).Run in goroutine 1\n") {
		return culprit
	}
	for _, x := range slices.Backward(s.held) {
		if x.parent == culprit {
			culprit = x
		}
	}
	return culprit
}

// contains reports whether other is x or one of its subtests.
func (x *execution) contains(other *execution) bool {
	for other != nil && other != x {
		other = other.parent
	}
	return other != nil
}
