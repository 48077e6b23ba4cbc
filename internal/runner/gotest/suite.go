package gotest

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/gotest/source"
	"github.com/org/llm-e2e-action/internal/runner/note"
)

// A suite is one package over all of its launches. It turns executions into
// filed attempts, and keeps the ledger's answers in a tree of nodes.
type suite struct {
	run  *run
	name string
	// source is parsed only when a failure needs it.
	source func() *source.Package

	nodes map[key]*node
	tops  []*node
	// round counts the launches for retries, from 1. A launch that only resumes after a crash stays in its round.
	round int
	// launches counts those that have ended, of either sort.
	launches int
	// failedFirst lists the tests that failed in the first round.
	failedFirst []*node
	// broken means that another launch would be of no use; troubled, that the package has a problem.
	broken, troubled bool
	// crashed says that the latest launch of this package alone ended so.
	crashed bool
	// repeated counts passing subtests that had to execute again.
	repeated   int
	resultLine string
}

func newSuite(r *run, name string) *suite {
	return &suite{
		run: r, name: name, nodes: map[key]*node{}, round: 1,
		source: sync.OnceValue(func() *source.Package { return source.Load(r.listing().byPath[name].Dir) }),
	}
}

func (s *suite) id(n *node) result.TestID {
	id := result.TestID{Suite: s.name, Name: n.name}
	if n.repeat > 0 {
		return id.Copy(n.repeat + 1)
	}
	return id
}

func (s *suite) node(x *execution) *node {
	n := s.nodes[x.key]
	if n != nil {
		return n
	}
	n = &node{key: x.key}
	if x.parent == nil {
		n.launches = 1
		s.tops = append(s.tops, n)
	} else {
		n.parent = s.node(x.parent)
		n.parent.children = append(n.parent.children, n)
	}
	s.nodes[x.key] = n
	return n
}

// observe takes an execution that has ended.
func (s *suite) observe(x *execution) {
	n := s.node(x)
	n.seenIn, n.independent = s.round, x.parallel
	holder := len(n.children) > 0
	n.complete = x.action != "skip" && (!holder || !failed(x)) && !n.any(func(c *node) bool { return c != n && !c.complete })
	switch {
	case failed(x):
		s.observeFailure(x, n)
	case holder && !n.filed && !x.observedAnything():
	case x.action == "skip":
		s.file(n, x, ledger.Filing{Attempt: result.Attempt{Outcome: result.OutcomeSkipped, Message: skipReason(x)}})
	default:
		n.whole = false
		if n.filed && !n.owed && !holder && n.atOnce == 0 {
			s.repeated++
		}
		s.file(n, x, ledger.Filing{Attempt: result.Attempt{Outcome: result.OutcomePassed}})
	}
}

func skipReason(x *execution) string {
	if entries := x.entries.Entries(); len(entries) > 0 {
		return entries[len(entries)-1].Text
	}
	return ""
}

func (s *suite) observeFailure(x *execution, n *node) {
	entries := s.entries(x)
	if !x.hasChild(failed) {
		n.whole = true
		s.fileFailure(n, x, x.verdict(entries), entries)
		return
	}
	// Go fails a parent for its subtests, so only its entries can show a failure of its own.
	own := slices.DeleteFunc(slices.Clone(entries), func(e classify.Entry) bool { return !e.IsFailure() })
	n.whole = slices.ContainsFunc(entries, func(e classify.Entry) bool { return e.Level != classify.LevelLog })
	switch {
	case len(own) > 0 || x.notes.Failure != nil:
		s.fileFailure(n, x, x.verdict(own), own)
	case n.any(func(c *node) bool { return c.owed || c.red }):
	case n.whole || s.source().Gated(n.top().name):
		// Only settled subtests failed, and their verdicts stand. But that may
		// have kept later steps from running, or hidden the parent's own failure.
		n.whole = true
		s.fileFailure(n, x, classify.Verdict{
			Kind: result.Assertion, Rule: "unfinished_parent",
			Message: "a subtest that had passed failed this time, so the test was not seen to run to its end",
		}, nil)
	}
}

// entries returns what x logged, with levels read from the source where go gave none.
func (s *suite) entries(x *execution) []classify.Entry {
	entries := slices.Clone(x.entries.Entries())
	if x.parent != nil && slices.ContainsFunc(entries, classify.Entry.StoppedByParent) {
		for parent := x.parent; parent != nil; parent = parent.parent {
			if lent := parent.entries.Entries(); len(lent) > 0 {
				entries = append(entries, lent[len(lent)-1])
				break
			}
		}
	}
	for i, entry := range entries {
		switch {
		case strings.HasPrefix(entry.Text, note.LogPrefix):
			entries[i].Level = classify.LevelLog
		case entry.Level == classify.LevelUnknown:
			entries[i].Level = s.source().Level(entry)
		}
	}
	return entries
}

func (s *suite) fileFailure(n *node, x *execution, verdict classify.Verdict, entries []classify.Entry) {
	var failure []string
	for _, entry := range entries {
		if entry.Level != classify.LevelLog {
			failure = append(failure, entry.Text)
		}
	}
	if s.round == 1 && !n.filed {
		s.failedFirst = append(s.failedFirst, n)
	}
	verdict.File = s.locate(verdict.File)
	s.file(n, x, ledger.Filing{
		Attempt:   verdict.Attempt(x.output.String()),
		Failure:   strings.Join(failure, "\n"),
		Reproduce: s.reproduce(n),
		Directory: s.run.dir,
	})
}

func (s *suite) file(n *node, x *execution, filing ledger.Filing) {
	filing.Test, filing.Launches, filing.Attempt.Seconds = s.id(n), n.top().launches, x.seconds
	filing.Attempt.Observed, filing.Wishes = x.notes.Observed, x.wishes()
	filing.CanOverlap = s.run.invocation.get("p") != "1"
	counted := !n.filed || n.owed
	attempt := &filing.Attempt
	attempt.MapText(s.run.redactor.String)
	n.filed, n.filedIn = true, s.round
	n.record(s.run.client.File(filing))
	if attempt.Broke() && !n.owed && (counted && n.red || attempt.Outcome == result.OutcomeErrored) {
		s.run.printer.failure(x)
	}
}

func (n *node) record(grant ledger.Grant) {
	n.owed, n.red, n.atOnce = grant.Again, grant.Status.Red(), grant.AtOnce
	n.wait = time.Duration(grant.WaitSeconds * float64(time.Second))
}

// locate turns the base name that go prints into a path, if the package has such a file.
func (s *suite) locate(file string) string {
	if file == "" || filepath.IsAbs(file) {
		return file
	}
	if listed := s.run.listing().byPath[s.name]; listed.has(file) {
		return filepath.Join(listed.Dir, file)
	}
	return ""
}

// reproduce runs the smallest unit that holds n and depends on nothing else.
func (s *suite) reproduce(n *node) []string {
	for n.parent != nil && !n.independent && !s.isSuiteMethod(n) {
		n = n.parent
	}
	return s.run.invocation.reproduceArgs(s.run.invocation.target(s.name), filter{exactly(n.name)}.String())
}

// isSuiteMethod recognises the subtests that testify's suite.Run makes.
func (s *suite) isSuiteMethod(n *node) bool {
	return n.parent != nil && strings.HasPrefix(n.name[len(n.parent.name):], "/Test") &&
		s.run.listing().byPath[s.name].imports("github.com/stretchr/testify/suite")
}
