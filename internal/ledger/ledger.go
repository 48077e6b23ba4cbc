// Package ledger keeps the record of a run in progress. Runners report each finished attempt, and the ledger
// classifies it and replies with a decision. It is safe for concurrent use.
package ledger

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/org/llm-e2e-action/internal/calls"
	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/gate"
	"github.com/org/llm-e2e-action/internal/ledger/shard"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
)

// Config is what a [Ledger] needs from the user's options.
type Config struct {
	Policy   retry.Policy
	Patterns classify.Patterns
	Redactor redact.Redactor
	// Gate may be nil. The caller can use it again once the ledger has finished.
	Gate *gate.Gate
	// Split is nil without a shard.
	Split *shard.Split
	// Calls is nil unless the run watches its calls to the model.
	Calls *calls.Watcher
	// Workspace is the absolute folder that file names are made relative to.
	Workspace string
	// Log receives the live log, a whole line at a time.
	Log io.Writer
}

// A Ledger is the record of one run.
type Ledger struct {
	config Config

	mu       sync.Mutex
	sessions []*Session
	names    result.Names
	problems []result.Problem
	warnings []string
	// spent counts the retries that were asked for, and keptBytes the output held in memory.
	spent, keptBytes int
	interrupted      bool
	lastClosed       time.Time
	// failed holds the settled tests that keep the run from passing.
	failed map[*entry]bool
	// unlogged holds the lines to write once the lock is released.
	unlogged []string
}

// New starts an empty record.
func New(config Config) *Ledger {
	config.Gate = cmp.Or(config.Gate, &gate.Gate{})
	return &Ledger{config: config, names: result.Names{}, failed: map[*entry]bool{}}
}

// lock returns the function that unlocks. That also writes the log, so that a slow log holds up no other caller.
func (l *Ledger) lock() (unlock func()) {
	l.mu.Lock()
	return func() {
		lines := l.unlogged
		l.unlogged = nil
		l.mu.Unlock()
		for _, line := range lines {
			fmt.Fprintln(l.config.Log, line)
		}
	}
}

// Problem records something that broke outside any test.
func (l *Ledger) Problem(problem result.Problem) {
	defer l.lock()()
	l.addProblem(problem)
}

func (l *Ledger) addProblem(problem result.Problem) {
	problem.Kind = problem.Kind.OrUnknown()
	if l.fit(&problem, false); !slices.Contains(l.problems, problem) {
		l.problems = append(l.problems, problem)
		l.logf("✗ %s: %s", problem.Title(), problem.Message)
	}
}

// Warn records something that the user should know but that changes no verdict.
func (l *Ledger) Warn(message string) {
	defer l.lock()()
	l.addWarning(message)
}

func (l *Ledger) addWarning(message string) {
	if l.fit(&message, false); !slices.Contains(l.warnings, message) {
		l.warnings = append(l.warnings, message)
	}
}

// Interrupt records why the run is being cut short, and ends all retries.
func (l *Ledger) Interrupt(problem result.Problem) {
	defer l.lock()()
	l.interrupted = true
	l.addProblem(problem)
}

// ExplainsFailure reports whether the record accounts for a command's non-zero exit.
func (l *Ledger) ExplainsFailure() bool {
	defer l.lock()()
	return l.interrupted || slices.ContainsFunc(l.sessions, func(s *Session) bool { return !s.closed || !s.green() })
}

// Sessions returns the runner of each session so far, and for how long none has been open.
func (l *Ledger) Sessions() (runners []string, idle time.Duration) {
	defer l.lock()()
	idle = time.Since(l.lastClosed)
	for _, s := range l.sessions {
		if runners = append(runners, s.runner); !s.closed {
			idle = 0
		}
	}
	return runners, idle
}

// Finish closes the record. A session that was never closed is a problem.
func (l *Ledger) Finish() result.Run {
	defer l.lock()()
	var run result.Run
	for _, s := range l.sessions {
		if !s.closed && !l.interrupted {
			s.addProblem(result.Problem{
				Kind: result.Crash, Message: "lost contact with " + s.runner + " before it had reported all of its results",
			})
		}
		s.settle()
		run.Tests = slices.Grow(run.Tests, len(s.entries))
		for _, entry := range s.entries {
			run.Tests = append(run.Tests, entry.test)
		}
		// The reports of a large run need the memory.
		s.entries, s.byID = nil, map[result.TestID]*entry{}
	}
	l.names = result.Names{}
	slices.SortStableFunc(run.Tests, func(a, b result.Test) int { return cmp.Compare(a.Suite, b.Suite) })
	run.Problems, run.Warnings = slices.Clone(l.problems), slices.Clone(l.warnings)
	if l.config.Split != nil {
		run.Shard = l.config.Split.Shard()
	}
	return run
}
