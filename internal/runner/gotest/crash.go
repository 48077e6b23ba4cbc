package gotest

import (
	"maps"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
)

// diedEarly reports whether the binary ended without finishing m.Run.
func (s *stream) diedEarly(packagePassed bool) bool {
	return len(s.open) > 0 || !packagePassed && s.summary == "" && s.started
}

// interrupted returns the tests that were running when the binary died, but not those that were waiting for their
// turn. It delivers the failures that had nothing to do with the crash.
func (s *stream) interrupted() (running []*execution) {
	if report := s.crashReport.String(); report != "" && len(s.held) > 0 && classify.GoCrash(report).Kind != result.Timeout {
		running = []*execution{s.panicked(report)}
	}
	for _, x := range s.held {
		if len(running) == 0 || !x.contains(running[0]) {
			s.deliverAndFree(x)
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
			running = append(running, x)
		}
	}
	if len(running) == 0 {
		return waiting
	}
	return running
}

// panicked picks the test that panicked from the held failures. A panic fails its test
// and then each of that test's parents.
func (s *stream) panicked(report string) *execution {
	panicking := s.held[len(s.held)-1]
	// The first trace is the panicking goroutine's, and goroutine 1 starts the top-level tests.
	if _, creator, _ := strings.Cut(report, "\ncreated by "); strings.HasPrefix(creator, "testing.(*T).Run in goroutine 1\n") {
		return panicking
	}
	for _, x := range slices.Backward(s.held) {
		if x.parent == panicking {
			panicking = x
		}
	}
	return panicking
}

// contains reports whether other is x or one of its subtests.
func (x *execution) contains(other *execution) bool {
	for other != nil && other != x {
		other = other.parent
	}
	return other != nil
}
