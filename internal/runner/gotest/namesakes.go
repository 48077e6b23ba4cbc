package gotest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// namesakes are the subtests that were given one name. go numbers them in the order of their start, as in ask and
// ask#01, and that order may change between processes. So a retry clears one only if none of them fails.
type namesakes struct {
	members []*node
}

// A heldPass is a retry's pass that waits for the end of its top-level test.
type heldPass struct {
	node      *node
	execution execution
}

var numbering = lazy.Compile(`#\d\d+$`)

// givenName is the name of x without the numbers that go added.
func (x *execution) givenName() string {
	if x.parent == nil {
		return x.name
	}
	name := numbering().ReplaceAllString(x.name, "")
	isFirst := func(sibling *execution) bool { return sibling.name == name }
	if name != x.name && !strings.HasSuffix(name, "/") && !x.parent.hasChild(isFirst) {
		name = x.name
	}
	return x.parent.givenName() + name[len(x.parent.name):]
}

func (s *suite) joinNamesakes(n *node, x *execution) {
	given := key{x.givenName(), x.repeat}
	// Most tests have no namesake, so only a numbered one starts a group.
	if s.namesakes[given] == nil && given != n.key {
		s.namesakes[given] = &namesakes{}
		s.namesakes[given].add(s.nodes[given])
	}
	s.namesakes[given].add(n)
}

func (g *namesakes) add(n *node) {
	if g != nil && n != nil {
		n.namesakes, g.members = g, append(g.members, n)
	}
}

// ambiguous reports whether the name of n may stand for another subtest in the next process.
func (n *node) ambiguous() bool {
	return n != nil && (n.namesakes != nil && len(n.namesakes.members) > 1 || n.parent.ambiguous())
}

// recordHeld records the passes that waited for top. A namesake that failed, skipped itself or went missing may be the
// very case that had failed before.
func (s *suite) recordHeld(top *node) {
	for _, held := range s.held[top] {
		n := held.node
		if n.namesakes == nil ||
			!slices.ContainsFunc(n.namesakes.members, func(m *node) bool { return m.ran() && !m.justPassed }) {
			s.record(n, &held.execution, ledger.AttemptReport{Attempt: result.Attempt{Outcome: result.OutcomePassed}})
			continue
		}
		s.recordFailure(n, &held.execution, classify.Facts{Declared: []classify.Cause{{
			Kind: result.Assertion, Rule: "namesake",
			Message: "another subtest of the same name did not pass, and the two may have swapped places",
		}}})
		s.run.client.Warn(fmt.Sprintf("Subtests of %s in %s share a name, so a retry counts only if all of them pass. "+
			"Give each a name of its own.", top.name, s.name))
	}
	s.resetNamesakes(top)
}

// resetNamesakes forgets the passes below top, once it has ended or crashed.
func (s *suite) resetNamesakes(top *node) {
	delete(s.held, top)
	top.walk(func(n *node) bool {
		n.justPassed = false
		return true
	})
}
