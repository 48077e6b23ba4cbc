// Package ledger keeps the record of a run in progress. Runners file each
// finished attempt, and the ledger answers with the policy's decision. It is
// safe for concurrent use.
package ledger

import (
	"cmp"
	"io"
	"slices"
	"sync"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/estimate"
	"github.com/org/llm-e2e-action/internal/history"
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
	// Baseline is empty without a history, and Split nil without a shard.
	Baseline history.Baseline
	Split    *shard.Split
	// Costly is [retry.Progress.Costly].
	Costly bool
	// Workspace is the absolute folder that file names are made relative to.
	Workspace string
	// Log receives the live log, a whole line at a time.
	Log io.Writer
}

// A Ledger is the record of one run.
type Ledger struct {
	config Config

	mu       sync.Mutex
	launches []*Launch
	names    result.Names
	problems []result.Problem
	warnings []string
	// spent counts granted retries, and keptBytes the output held in memory.
	spent, keptBytes int
	// evidence sums what each test says for a drop in the whole suite.
	evidence    estimate.Evidence
	interrupted bool
}

// New starts an empty record.
func New(config Config) *Ledger { return &Ledger{config: config, names: result.Names{}} }

// Problem records something that broke outside any test.
func (l *Ledger) Problem(problem result.Problem) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.addProblem(problem)
}

func (l *Ledger) addProblem(problem result.Problem) {
	problem.Kind = problem.Kind.OrUnknown()
	problem.Suite, problem.Message, problem.Output = l.line(problem.Suite), l.line(problem.Message), l.keep(problem.Output, OutputLimit)
	if !slices.Contains(l.problems, problem) {
		l.problems = append(l.problems, problem)
		l.logProblem(problem)
	}
}

// Warn records something that the user should know but that changes no verdict.
func (l *Ledger) Warn(message string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.addWarning(message)
}

func (l *Ledger) addWarning(message string) {
	if message = l.line(message); !slices.Contains(l.warnings, message) {
		l.warnings = append(l.warnings, message)
	}
}

// Interrupt records why the run is being cut short, and ends all retries.
func (l *Ledger) Interrupt(problem result.Problem) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.interrupted = true
	l.addProblem(problem)
}

// ExplainsFailure reports whether the record accounts for a command's non-zero exit.
func (l *Ledger) ExplainsFailure() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.interrupted || slices.ContainsFunc(l.launches, func(launch *Launch) bool { return !launch.closed || !launch.green() })
}

// Finish closes the record. A launch that never said goodbye is a problem.
func (l *Ledger) Finish() result.Run {
	l.mu.Lock()
	defer l.mu.Unlock()
	var run result.Run
	for _, launch := range l.launches {
		if !launch.closed {
			launch.abandon()
		}
		for _, entry := range launch.entries {
			run.Tests = append(run.Tests, entry.test)
		}
	}
	slices.SortStableFunc(run.Tests, func(a, b result.Test) int { return cmp.Compare(a.Suite, b.Suite) })
	run.Problems, run.Warnings = slices.Clone(l.problems), slices.Clone(l.warnings)
	if l.config.Split != nil {
		run.Shard = l.config.Split.Shard()
	}
	return run
}
