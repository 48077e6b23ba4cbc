package ledger

import (
	"fmt"
	"slices"
	"time"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
)

// A Session is one start of a test framework by the user's command, with all the retries that follow from it.
type Session struct {
	ledger *Ledger
	runner string

	entries []*entry
	byID    map[result.TestID]*entry
	// running holds the tests that have begun an attempt which is not recorded yet.
	running        map[*entry]bool
	broken, closed bool
}

const crashed = "the test process ended while this test was running"

// A state is what the ledger waits for from a test.
type state int

const (
	announced state = iota // its first attempt
	skipped                // nothing, though it may yet run once an earlier step has passed
	due                    // another attempt
	draining               // only the attempts that were started in parallel with the one that decided
	settled                // nothing
)

// An entry is a test's record, and the latest decision on it.
type entry struct {
	state state
	test  result.Test
	// These are what the runner has said of the test, as in [retry.Progress].
	name                  string
	options               retry.TestOptions
	rounds                int
	canOverlap, exhausted bool
	// decision.AtOnce counts down as the attempts that were started together are recorded.
	decision retry.Decision
}

func (e *entry) setDecision(decision retry.Decision) {
	e.decision = decision
	e.test.Status, e.test.MaxAttempts, e.test.Stopped = decision.Status, decision.Allowed, decision.Stopped
	e.test.Quarantined = e.test.Quarantined || decision.Quarantined
	switch {
	case decision.Again:
		e.state = due
	case decision.Status == result.Skipped:
		e.state = skipped
	case decision.AtOnce > 0:
		e.state = draining
	default:
		e.state = settled
	}
}

func (e *entry) failsRun() bool {
	return retry.Decision{Status: e.test.Status, Quarantined: e.test.Quarantined}.FailsRun()
}

// Open starts a session of the named framework.
func (l *Ledger) Open(runner string) *Session {
	defer l.lock()()
	session := &Session{ledger: l, runner: runner, byID: map[result.TestID]*entry{}, running: map[*entry]bool{}}
	l.sessions = append(l.sessions, session)
	return session
}

func (s *Session) entry(id result.TestID) *entry {
	e := s.byID[id]
	if e == nil {
		suite := s.ledger.masked(id.Suite)
		e = &entry{test: result.Test{Suite: suite, Name: s.ledger.names.Claim(suite, s.ledger.masked(id.Name))}}
		e.name, s.byID[id], s.entries = id.Name, e, append(s.entries, e)
	}
	return e
}

// Select returns the indexes of the tests that belong to other shards. Each list in together holds the indexes of tests
// that must share a shard.
func (s *Session) Select(tests []result.TestID, together ...[]int) (others []int) {
	defer s.ledger.lock()()
	if s.ledger.config.Split == nil {
		return nil
	}
	return s.ledger.config.Split.Others(tests, together...)
}

// Expect announces tests. Any that has no attempt when the session closes is marked not run.
func (s *Session) Expect(tests []result.TestID) {
	defer s.ledger.lock()()
	for _, id := range tests {
		s.entry(id)
	}
}

// Begin announces an attempt, or all that were asked for at once. If it is never recorded, the test crashed. caller is
// as in [calls.Attempt].
func (s *Session) Begin(id result.TestID, caller string) {
	defer s.ledger.lock()()
	e := s.entry(id)
	if s.running[e] {
		// xdist can hand the test of a worker that died to another worker, where a pass must not clear the crash.
		e.endWithError(result.Crash, crashed)
		e.setDecision(retry.Decision{Status: result.Errored, Allowed: e.decision.Allowed})
	}
	s.running[e] = true
	if watcher := s.ledger.config.Calls; watcher != nil {
		watcher.Begin(caller, id, max(e.decision.AtOnce, 1))
	}
}

// Problem records something that broke in this session, outside any test.
func (s *Session) Problem(problem result.Problem) {
	defer s.ledger.lock()()
	s.addProblem(problem)
}

func (s *Session) addProblem(problem result.Problem) {
	s.broken = true
	s.ledger.addProblem(problem)
}

// Warn records a warning for the run.
func (s *Session) Warn(message string) { s.ledger.Warn(message) }

// Close ends the session and reports whether it passed. A non-zero exit of the framework that no test and no problem
// explains becomes a problem.
func (s *Session) Close(exit int) (passed bool) {
	defer s.ledger.lock()()
	s.settle()
	if exit != 0 && s.green() {
		message := fmt.Sprintf("%s exited with status %d, and no failed test explains that", s.runner, exit)
		s.addProblem(result.Problem{Kind: result.Unknown, Message: message})
	}
	return s.green()
}

// settle gives a final status to every test that the ledger is still waiting for.
func (s *Session) settle() {
	for _, e := range s.entries {
		switch {
		case s.running[e] && !s.ledger.interrupted:
			e.endWithError(result.Crash, crashed)
		case s.running[e]:
			e.endWithError(classify.Stopped.Kind, classify.Stopped.Message)
		case e.state == announced:
			e.endWithError(result.NotRun, "the run ended before this test started")
		case e.state != due, !e.test.Status.Red():
		case e.test.Failures() > 0:
			e.test.Stopped = "its retry never ran, and only a pass clears a failure"
		default:
			e.endWithError(result.NotRun, "it did not run again, so it lacks the passes that min-passes asks for")
		}
		e.state, e.decision = settled, retry.Decision{Status: e.test.Status, Quarantined: e.test.Quarantined}
	}
	s.closed, s.ledger.lastClosed = true, time.Now()
	clear(s.running)
}

func (e *entry) endWithError(kind result.Kind, message string) {
	attempt := result.Attempt{Outcome: result.OutcomeErrored, Kind: kind, Rule: classify.RuleNoResult, Message: message}
	e.test.Attempts, e.test.Status = append(e.test.Attempts, attempt), result.Errored
}

func (s *Session) green() bool {
	return !s.broken && !slices.ContainsFunc(s.entries, (*entry).failsRun)
}
