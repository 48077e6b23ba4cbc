package gotest

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/gotest/source"
	"github.com/org/llm-e2e-action/internal/runner/note"
	"github.com/org/llm-e2e-action/internal/runner/rounds"
)

// A suite is one package over all of its processes. It turns executions into
// recorded attempts, and keeps the ledger's answers in a tree of nodes.
type suite struct {
	rounds.Loop
	run  *run
	name string
	// source is parsed only when a failure needs it.
	source func() *source.Package
	// specs is nil unless the package uses Ginkgo.
	specs *specs

	nodes map[key]*node
	tops  []*node
	// namesakes are by the name that the test gave, and held by top-level test.
	namesakes map[key]*namesakes
	held      map[*node][]heldPass
	// processes counts those of the package that have ended. One that resumes after a crash stays in its round.
	processes int
	// failedFirst lists the tests that failed in the first round.
	failedFirst []*node
	// broken means that running the package again would be of no use.
	broken, hasProblem bool
	// crashed is true if the package's last test process died.
	crashed bool
	// repeated counts passing subtests that had to execute again.
	repeated   int
	resultLine string
}

func newSuite(r *run, name string) *suite {
	return &suite{
		run: r, name: name, nodes: map[key]*node{}, Loop: rounds.Loop{Session: r.client},
		namesakes: map[key]*namesakes{}, held: map[*node][]heldPass{},
		source: sync.OnceValue(func() *source.Package { return source.Load(r.listing.byPath[name].Dir) }),
	}
}

func (s *suite) node(x *execution) *node {
	n := s.nodes[x.key]
	if n != nil {
		return n
	}
	n = &node{key: x.key, Test: rounds.Test{ID: result.TestID{Suite: s.name, Name: x.name}, Rounds: 1}}
	if x.repeat > 0 {
		n.ID = n.ID.Copy(x.repeat + 1)
	}
	if x.parent == nil {
		s.tops = append(s.tops, n)
	} else {
		n.parent = s.node(x.parent)
		n.parent.children, n.Rounds = append(n.parent.children, n), n.parent.Rounds
	}
	s.nodes[x.key] = n
	s.joinNamesakes(n, x)
	return n
}

// observe takes an execution that has ended.
func (s *suite) observe(x *execution) {
	n := s.node(x)
	n.seenIn, n.independent = s.Round(), x.parallel
	n.shownFailed = n.shownFailed || failed(x)
	if n.parent == nil {
		s.recordHeld(n)
	}
	holder := len(n.children) > 0
	n.complete = x.action != "skip" && (!holder || !failed(x)) && !n.any(func(c *node) bool { return c != n && !c.complete })
	switch {
	case x.banner != "" && s.observeSpecs(x, n):
	case failed(x):
		s.observeFailure(x, n)
	case holder && !n.Recorded() && !x.observedAnything():
	case x.action == "skip":
		s.record(n, x, ledger.AttemptReport{Attempt: result.Attempt{
			Outcome: result.OutcomeSkipped, Message: x.entries.Last().Text,
		}})
	case n.Again && n.ambiguous():
		n.whole, n.justPassed = false, true
		s.held[n.top()] = append(s.held[n.top()], heldPass{n, *x})
	default:
		n.whole, n.justPassed = false, true
		if n.Recorded() && !n.Again && !holder && n.AtOnce == 0 {
			s.repeated++
		}
		s.record(n, x, ledger.AttemptReport{Attempt: result.Attempt{Outcome: result.OutcomePassed}})
	}
}

func (s *suite) observeFailure(x *execution, n *node) {
	entries := s.entries(x)
	if !x.hasChild(failed) {
		n.whole = true
		s.recordFailure(n, x, x.facts(entries))
		return
	}
	// Go fails a parent for its subtests, so only its entries can show a failure of its own.
	own := slices.DeleteFunc(slices.Clone(entries), func(e classify.Entry) bool {
		return !e.IsFailure() && !strings.HasPrefix(e.Text, note.FailurePrefix)
	})
	n.whole = slices.ContainsFunc(entries, mayBeFailure)
	switch {
	case len(own) > 0 || x.notes.Failures != nil:
		s.recordFailure(n, x, x.facts(own))
	case n.any(func(c *node) bool { return c.Again || c.red() }):
	case n.whole || s.source().Gated(n.top().name):
		// Only settled subtests failed, and their statuses stand. But that may
		// have kept later steps from running, or hidden the parent's own failure.
		n.whole = true
		s.recordFailure(n, x, classify.Facts{Declared: []classify.Cause{{
			Kind: result.Assertion, Rule: "unfinished_parent",
			Message: "a subtest that had passed failed this time, so the test was not seen to run to its end",
		}}})
	}
}

func mayBeFailure(e classify.Entry) bool { return e.Level != classify.LevelLog }

// entries returns what x logged, with whole paths, and with what the source says of each entry.
func (s *suite) entries(x *execution) []classify.Entry {
	entries := slices.Clone(x.entries.Entries())
	if x.parent != nil && slices.ContainsFunc(entries, classify.Entry.StoppedByParent) {
		for parent := x.parent; parent != nil; parent = parent.parent {
			if last := parent.entries.Last(); last.File != "" {
				entries = append(entries, last)
				break
			}
		}
	}
	s.source().Annotate(entries)
	if !x.hasChild(failed) && x.notes.Failures == nil && !slices.ContainsFunc(entries, mayBeFailure) {
		if silent, ok := s.source().Silent(x.name); ok {
			silent.Text = x.entries.Last().Text
			entries = append(entries, silent)
		}
	}
	for i, entry := range entries {
		if strings.HasPrefix(entry.Text, note.LogPrefix) {
			entries[i].Level = classify.LevelLog
		}
		entries[i].File = s.locate(entry.File)
	}
	return entries
}

func (s *suite) recordFailure(n *node, x *execution, facts classify.Facts) {
	if s.Round() == 1 && !n.Recorded() {
		s.failedFirst = append(s.failedFirst, n)
	}
	attempt := result.Attempt{Outcome: result.OutcomeFailed, Output: x.output.String()}
	s.record(n, x, ledger.AttemptReport{Attempt: attempt, Facts: facts, Reproduce: s.reproduce(n), Directory: s.run.dir})
}

func (s *suite) record(n *node, x *execution, report ledger.AttemptReport) {
	report.Attempt.Seconds, report.Attempt.Observed, report.Options = x.seconds, x.notes.Observed, x.options()
	report.CanOverlap = s.run.invocation.get("p") != "1"
	if s.run.client.Settings.WatchesCalls {
		report.Calls = n.callsOf(s.run.watch.InRound(s.Round()), report.Attempt.Broke())
	}
	s.run.redactor.Texts(&report.Attempt)
	s.run.redactor.Texts(&report.Facts)
	counted := !n.Recorded() || n.Again
	s.Record(&n.Test, report)
	if report.Attempt.Broke() && !n.Again && (counted && n.failsRun() || n.Outcome == result.OutcomeErrored) {
		s.run.printer.failure(x)
	}
}

// locate turns the base name that go prints into a path, if the package has such a file.
func (s *suite) locate(file string) string {
	if file == "" || filepath.IsAbs(file) {
		return file
	}
	if listed := s.run.listing.byPath[s.name]; listed.has(file) {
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
		s.source().Imports("github.com/stretchr/testify/suite")
}
