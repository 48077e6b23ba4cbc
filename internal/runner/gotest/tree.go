package gotest

import (
	"slices"
	"strings"
	"time"
)

// The values of retry-unit.
const (
	UnitAuto    = "auto"
	UnitSubtest = "subtest"
	UnitTest    = "test"
)

// A node is what the launches so far have shown of one test or subtest.
type node struct {
	key
	parent   *node
	children []*node

	// filed is set once the ledger knows it as a test; the rest is the ledger's latest answer.
	filed, owed, red bool
	wait             time.Duration
	atOnce           int

	// independent marks a subtest that plainly needs no sibling to have run.
	independent bool
	// complete means that it has run to its end with every subtest it has.
	complete bool
	// whole marks a parent that failed on its own, or may have.
	whole bool
	// lethal means that it took the test binary down.
	lethal bool
	// seenIn is the latest round that saw it end, and filedIn the latest that filed it.
	seenIn, filedIn int
	// launches counts the rounds that selected it; top-level tests only.
	launches int
}

func (n *node) top() *node {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

// walk visits n and its subtests, but not those of a node for which visit returns false.
func (n *node) walk(visit func(*node) bool) {
	if visit(n) {
		for _, child := range n.children {
			child.walk(visit)
		}
	}
}

func (n *node) any(is func(*node) bool) bool {
	return is(n) || slices.ContainsFunc(n.children, func(child *node) bool { return child.any(is) })
}

// holdsOwed reports whether launching n can give some test the attempt it is owed.
func (n *node) holdsOwed() bool {
	if n.lethal {
		return n.owed
	}
	return n.owed || slices.ContainsFunc(n.children, (*node).holdsOwed)
}

// leaveOut names the subtests that a retry of the top-level test n skips.
// Skipping, rather than selecting, lets a subtest that has not run yet still run.
func (n *node) leaveOut(unit string) []string {
	var spared []*node
	n.walk(func(x *node) bool {
		if x.lethal && !x.owed {
			spared = append(spared, x)
		}
		return !x.lethal
	})
	if unit != UnitTest {
		spared = append(spared, n.settled(unit)...)
	}
	return n.skippable(spared)
}

func (n *node) settled(unit string) []*node {
	if n.owed || n.whole {
		return nil
	}
	var spared, owing []*node
	for _, child := range n.children {
		switch {
		case child.holdsOwed():
			owing = append(owing, child)
		case child.complete && (child.independent || unit == UnitSubtest):
			spared = append(spared, child)
		}
	}
	for i, child := range owing {
		// A later step in a sequence may check what this one's subtests produced.
		feedsLaterStep := !child.independent && (i < len(owing)-1 || n.any(incomplete))
		if unit == UnitSubtest || !feedsLaterStep {
			spared = append(spared, child.settled(unit)...)
		}
	}
	return spared
}

// incomplete finds a subtest that skipped itself, and may run on a retry.
func incomplete(n *node) bool { return !n.complete && !n.holdsOwed() }

// skippable drops the nodes whose pattern would also catch another subtest:
// to -skip, a sibling named "a/b" looks like a child of "a".
func (n *node) skippable(spared []*node) []string {
	shadowing := map[string]bool{}
	n.walk(func(x *node) bool {
		for name := x.name; x.parent != nil && len(name) > len(x.parent.name); {
			name = name[:max(strings.LastIndexByte(name, '/'), 0)]
			shadowing[name] = shadowing[name] || name != x.parent.name
		}
		return true
	})
	var names []string
	for _, x := range spared {
		if !shadowing[x.name] {
			names = append(names, x.name)
		}
	}
	return names
}

// seen names the parts of n that a round has already run, for the launch that follows a crash.
func (n *node) seen(round int) []string {
	var names []string
	n.walk(func(x *node) bool {
		if x.seenIn == round {
			names = append(names, x.name)
		}
		return x.seenIn != round
	})
	return names
}
