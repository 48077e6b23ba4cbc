package ledger

import (
	"fmt"
	"slices"

	"github.com/org/llm-e2e-action/internal/estimate"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
)

// A Launch is one start of a test framework by the user's command, with all
// the retries that follow from it.
type Launch struct {
	ledger *Ledger
	runner string

	entries []*entry
	byID    map[result.TestID]*entry
	broken  bool
	closed  bool
}

// An entry is a test's record and the policy's latest word on it.
type entry struct {
	id         result.TestID
	test       result.Test
	wishes     retry.Wishes
	launches   int
	canOverlap bool
	decision   retry.Decision
	// inFlight counts the attempts of an AtOnce grant that are yet to be filed.
	inFlight int
	// evidence is this test's share of the ledger's.
	evidence estimate.Evidence
	// running is set between Begin and the filing of that attempt.
	running bool
}

// owed reports whether the test has yet to run, or to run again.
func (e *entry) owed() bool { return len(e.test.Attempts) == 0 || e.decision.Again }

// Open starts a launch of the named framework.
func (l *Ledger) Open(runner string) *Launch {
	l.mu.Lock()
	defer l.mu.Unlock()
	launch := &Launch{ledger: l, runner: runner, byID: map[result.TestID]*entry{}}
	l.launches = append(l.launches, launch)
	return launch
}

func (l *Launch) lock() (unlock func()) {
	l.ledger.mu.Lock()
	return l.ledger.mu.Unlock
}

func (l *Launch) entry(id result.TestID) *entry {
	e := l.byID[id]
	if e == nil {
		suite := l.ledger.name(id.Suite)
		e = &entry{id: id, test: result.Test{Suite: suite, Name: l.ledger.names.Claim(suite, l.ledger.name(id.Name))}}
		l.byID[id] = e
		l.entries = append(l.entries, e)
	}
	return e
}

// Select returns the indexes of the tests that belong to other shards.
func (l *Launch) Select(tests []result.TestID) (others []int) {
	defer l.lock()()
	if l.ledger.config.Split == nil {
		return nil
	}
	return l.ledger.config.Split.Others(tests)
}

// Expect announces tests. Any that has no attempt when the launch closes is marked not run.
func (l *Launch) Expect(tests []result.TestID) {
	defer l.lock()()
	for _, id := range tests {
		l.entry(id)
	}
}

// Begin announces an attempt. If it is never filed, the test crashed.
func (l *Launch) Begin(id result.TestID) {
	defer l.lock()()
	l.entry(id).running = true
}

// Problem records something that broke in this launch, outside any test.
func (l *Launch) Problem(problem result.Problem) {
	defer l.lock()()
	l.addProblem(problem)
}

func (l *Launch) addProblem(problem result.Problem) {
	l.broken = true
	l.ledger.addProblem(problem)
}

// Warn records a warning for the run.
func (l *Launch) Warn(message string) { l.ledger.Warn(message) }

// Close ends the launch and reports whether it passed. A non-zero exit of the
// framework that no test and no problem explains becomes a problem.
func (l *Launch) Close(exit int) (passed bool) {
	defer l.lock()()
	l.settle()
	if exit != 0 && l.green() {
		l.addProblem(result.Problem{Kind: result.Unknown, Message: fmt.Sprintf("%s exited with status %d, and no failed test explains that", l.runner, exit)})
	}
	return l.green()
}

// abandon closes a launch whose runner was lost.
func (l *Launch) abandon() {
	l.settle()
	if !l.ledger.interrupted {
		l.addProblem(result.Problem{Kind: result.Crash, Message: fmt.Sprintf("lost contact with %s before it had reported all of its results", l.runner)})
	}
}

// settle gives a final status to every test that is still owed an attempt.
func (l *Launch) settle() {
	l.closed = true
	for _, e := range l.entries {
		_, failed := e.test.LastFailure()
		switch {
		case e.running && !l.ledger.interrupted:
			e.end(result.Crash, "the test process ended while this test was running")
		case e.running:
			e.end(result.NotRun, "the run was stopped while this test was running")
		case !e.owed():
		case failed && e.test.Status.Red():
			e.test.Stopped = "its retry never ran, and only a pass clears a failure"
		case !e.test.Status.Red():
		case len(e.test.Attempts) > 0:
			e.end(result.NotRun, "it did not run again, so it lacks the passes that min-passes asks for")
		default:
			e.end(result.NotRun, "the run ended before this test started")
		}
		e.running, e.decision.Again = false, false
	}
}

func (e *entry) end(kind result.Kind, message string) {
	e.test.Attempts = append(e.test.Attempts, result.Attempt{Outcome: result.OutcomeErrored, Kind: kind, Rule: "no_result", Message: message})
	e.test.Status = result.Errored
}

func (l *Launch) green() bool {
	return !l.broken && !slices.ContainsFunc(l.entries, func(e *entry) bool { return e.test.Status.Red() })
}
