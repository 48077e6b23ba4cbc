package ledger

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/org/llm-e2e-action/internal/calls"
	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
)

// An AttemptReport is what a runner saw of one finished attempt. Of an attempt that went wrong it gives the facts, and
// the ledger fills in the kind, the rule and the message.
type AttemptReport struct {
	Test    result.TestID  `json:"test"`
	Attempt result.Attempt `json:"attempt"`
	classify.Facts
	Options retry.TestOptions `json:"options,omitzero"`
	// WholeAnswers keeps the attempt's answers uncut.
	WholeAnswers bool `json:"whole_answers,omitempty"`
	// These are as in [retry.Progress].
	CanOverlap bool `json:"can_overlap,omitempty"`
	Exhausted  bool `json:"exhausted,omitempty"`
	Rounds     int  `json:"rounds,omitempty"`
	// Calls tells which calls to the model are the attempt's.
	Calls calls.Attempt `json:"calls,omitzero"`
	// Reproduce is a command that runs this test alone, in the folder Directory.
	Reproduce []string `json:"reproduce,omitempty"`
	Directory string   `json:"directory,omitempty"`
}

// A Reply tells a runner what to do about a test, and which outcome its attempt was given.
type Reply struct {
	retry.Decision
	Outcome result.Outcome `json:"outcome,omitempty"`
}

// Record adds an attempt to its test, and says whether the test runs again.
func (s *Session) Record(report AttemptReport) Reply {
	attempt, config := report.Attempt, &s.ledger.config
	// Whatever is not plainly a pass or a skip went wrong.
	if attempt.Outcome == result.OutcomePassed || attempt.Outcome == result.OutcomeSkipped {
		attempt.Kind, attempt.Rule, attempt.Output = "", "", ""
	} else {
		report.ReadSource = readSource
		calls.ReadRequests(report.Requests)
		report.Explain(&attempt, config.Patterns, config.Policy.On)
	}
	claimCalls := s.ledger.addCalls(&attempt, report)
	defer s.ledger.lock()()
	if s.ledger.interrupted {
		classify.WeighStop(&attempt)
	}
	e := s.entry(report.Test)
	delete(s.running, e)
	// No failure is set aside in a test that must pass every attempt.
	reopens := attempt.Outcome == result.OutcomeFailed && !e.test.Status.Red() && config.Policy.AllowsNoFailure(e.name)
	switch {
	case e.state == settled && !reopens:
		s.recordRepeat(e, attempt)
		return Reply{e.decision, attempt.Outcome}
	case e.state == skipped:
		e.test.Attempts = nil
	}
	claimCalls()
	if attempt.Broke() && e.test.Reproduce == "" {
		e.test.Reproduce = s.ledger.command(report.Directory, report.Reproduce)
	}
	attempt.Sample = e.decision.Sample && e.decision.AtOnce == 0
	e.test.Attempts = append(e.test.Attempts, s.ledger.stored(attempt, report.WholeAnswers))
	e.options = cmp.Or(report.Options, e.options)
	e.rounds, e.canOverlap, e.exhausted = report.Rounds, report.CanOverlap, report.Exhausted
	s.ledger.decide(e, max(e.decision.AtOnce-1, 0))
	if e.state == due && attempt.Broke() && !report.CanOverlap && config.Policy.WantsOverlap(e.options) {
		s.ledger.addWarning("Parallel attempts were asked for, but under " + s.runner + " these ran in turn. " +
			"They overlap for go test without -p 1, and for Python's decorator.")
	}
	s.ledger.logAttempt(e)
	return Reply{e.decision, attempt.Outcome}
}

// readSource gives the first megabyte of a test's file.
func readSource(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	source, _ := io.ReadAll(io.LimitReader(file, 1<<20))
	return string(source)
}

// recordRepeat takes an attempt of a settled test, which had to run again beside a retried one. Its status stands, but
// a system error is never dropped.
func (s *Session) recordRepeat(e *entry, attempt result.Attempt) {
	if attempt.Outcome == result.OutcomeErrored && e.test.Status != result.Errored {
		s.addProblem(result.Problem{
			Kind: attempt.Kind, Suite: e.test.Suite, Output: attempt.Output,
			Message: fmt.Sprintf("%s ran again beside a retried test and broke: %s", e.test.Name, attempt.Message),
		})
	}
}

// Missed records that a round did not reach a test that was due. rounds is as in [retry.Progress].
func (s *Session) Missed(id result.TestID, rounds int) Reply {
	defer s.ledger.lock()()
	e := s.entry(id)
	if e.state == due {
		s.ledger.spent -= max(e.decision.Cost, e.decision.AtOnce)
		e.rounds = rounds
		if s.ledger.decide(e, 0); e.state != due && e.test.Status.Red() {
			e.test.Stopped = "the retry did not reach it, and only a pass clears a failure"
			s.ledger.logStop(e)
		}
	}
	return Reply{Decision: e.decision}
}

// CountAsPassed turns a test's only attempt into a pass, for a framework that prints a failure and then says that it
// does not count.
func (s *Session) CountAsPassed(id result.TestID) {
	defer s.ledger.lock()()
	if e := s.entry(id); len(e.test.Attempts) == 1 {
		s.ledger.spent -= e.decision.Cost
		e.test.Attempts[0] = result.Attempt{Outcome: result.OutcomePassed, Seconds: e.test.Attempts[0].Seconds}
		e.test.Reproduce = ""
		delete(s.ledger.failed, e)
		e.setDecision(retry.Decision{Status: result.Passed, Allowed: e.decision.Allowed})
	}
}

// decide asks the gate and the policy about a test. underWay counts its parallel attempts that are not recorded yet.
func (l *Ledger) decide(e *entry, underWay int) {
	progress := retry.Progress{
		Name: e.name, Options: e.options, Attempts: e.test.Attempts, Rounds: e.rounds, CanOverlap: e.canOverlap,
		Exhausted: e.exhausted, Spent: l.spent, Prepaid: underWay > 0, RunFailed: len(l.failed)+len(l.problems) > 0,
	}
	decision := l.config.Gate.Decide(l.config.Policy, e.test.ID(), progress)
	decision = l.config.Calls.Recorded(e.test.ID()).Amend(decision, progress)
	decision.AtOnce = cmp.Or(underWay, decision.AtOnce)
	if decision.Again && l.interrupted {
		decision.Again, decision.Cost = false, 0
		if decision.Status.Red() {
			decision.Stopped = "the run was stopped"
		}
	}
	l.spent += decision.Cost
	if e.setDecision(decision); e.state == settled && e.failsRun() {
		l.failed[e] = true
	}
}
