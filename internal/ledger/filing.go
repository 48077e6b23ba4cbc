package ledger

import (
	"fmt"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
)

// A Filing is a runner's account of one finished attempt.
type Filing struct {
	Test    result.TestID  `json:"test"`
	Attempt result.Attempt `json:"attempt"`
	// Raised, if set, is what the test threw. The ledger then gives Attempt its kind, rule and message.
	Raised []classify.Exception `json:"raised,omitempty"`
	// Failure is the whole text of the failure, which the user's patterns are tried on.
	Failure string       `json:"failure,omitempty"`
	Wishes  retry.Wishes `json:"options,omitzero"`
	// WholeAnswers keeps the attempt's answers uncut.
	WholeAnswers bool `json:"whole_answers,omitempty"`
	// CanOverlap says that the runner is able to run this test's attempts at once.
	CanOverlap bool `json:"can_overlap,omitempty"`
	// Launches is [retry.Progress.Launches], for runners that can tell it from the attempts.
	Launches int `json:"launches,omitempty"`
	// Reproduce is a command that runs this test alone, in the folder Directory.
	Reproduce []string `json:"reproduce,omitempty"`
	Directory string   `json:"directory,omitempty"`
}

// A Grant tells a runner what to do about a test.
type Grant struct {
	// Again asks for another attempt, after WaitSeconds.
	Again       bool    `json:"again"`
	WaitSeconds float64 `json:"wait_seconds,omitempty"`
	// AtOnce, if above 1, is how many attempts to start together. All must be filed, in launch order.
	AtOnce int `json:"at_once,omitempty"`
	// Status is the test's status if no further attempt is filed.
	Status result.Status `json:"status"`
}

func (e *entry) grant() Grant {
	return Grant{Again: e.decision.Again, WaitSeconds: e.decision.Wait.Seconds(), AtOnce: e.inFlight, Status: e.test.Status}
}

// File records an attempt and says whether the test runs again.
func (l *Launch) File(filing Filing) Grant {
	defer l.lock()()
	e := l.entry(filing.Test)
	e.running = false
	attempt := l.ledger.classified(filing)
	if e.test.Status == result.Skipped {
		// A step that skips itself after a failed step first runs on the retry.
		e.test.Attempts = nil
	}
	if !e.owed() && e.inFlight == 0 {
		l.fileSettled(e, attempt)
		return e.grant()
	}
	if filing.Wishes != (retry.Wishes{}) {
		e.wishes = filing.Wishes
	}
	if attempt.Broke() && e.test.Reproduce == "" {
		e.test.Reproduce = l.ledger.command(filing.Directory, filing.Reproduce)
	}
	attempt.Sample = e.decision.Sample && e.inFlight == 0
	e.test.Attempts = append(e.test.Attempts, l.ledger.stored(attempt, filing.WholeAnswers))
	e.launches, e.canOverlap = filing.Launches, filing.CanOverlap
	l.decide(e)
	if e.decision.Again && attempt.Broke() && !e.canOverlap && l.ledger.config.Policy.WantsOverlap(e.wishes) {
		l.ledger.addWarning(fmt.Sprintf("Parallel attempts were asked for, but under %s these ran in turn. They overlap for go test without -p 1, and for Python's decorator.", l.runner))
	}
	l.ledger.logAttempt(e)
	return e.grant()
}

// fileSettled handles a test that had to execute again beside a sibling. Its
// verdict stands, but a system error is never dropped.
func (l *Launch) fileSettled(e *entry, attempt result.Attempt) {
	if attempt.Outcome != result.OutcomeErrored || e.test.Status == result.Errored {
		return
	}
	l.addProblem(result.Problem{
		Kind: attempt.Kind, Suite: e.id.Suite, Output: attempt.Output,
		Message: fmt.Sprintf("%s ran again beside a retried test and broke: %s", e.id.Name, attempt.Message),
	})
}

// Missed records that a round did not reach a test that was owed an attempt.
// Launches is as in [Filing].
func (l *Launch) Missed(id result.TestID, launches int) Grant {
	defer l.lock()()
	e := l.entry(id)
	if !e.decision.Again {
		return e.grant()
	}
	l.ledger.spent -= max(e.decision.Cost, e.inFlight)
	e.launches, e.inFlight = launches, 0
	if l.decide(e); !e.decision.Again && e.test.Status.Red() {
		e.test.Stopped = "the retry did not reach it, and only a pass clears a failure"
		l.ledger.logStop(e)
	}
	return e.grant()
}

// Pardon turns the first attempt of a test into a pass, for a framework that
// reports a failure and then declares that it does not count.
func (l *Launch) Pardon(id result.TestID) {
	defer l.lock()()
	if e := l.entry(id); len(e.test.Attempts) == 1 {
		l.ledger.spent -= e.decision.Cost
		e.test.Attempts[0] = result.Attempt{Outcome: result.OutcomePassed, Seconds: e.test.Attempts[0].Seconds}
		e.test.Status, e.test.Stopped, e.test.Reproduce, e.decision, e.inFlight = result.Passed, "", "", retry.Decision{}, 0
	}
}

func (l *Launch) decide(e *entry) {
	book, policy := l.ledger, l.ledger.config.Policy
	progress := retry.Progress{
		Name: e.id.Name, Wishes: e.wishes, Attempts: e.test.Attempts, Launches: e.launches, Spent: book.spent,
		CanOverlap: e.canOverlap, Costly: book.config.Costly,
		Usual: book.config.Baseline.Usual(e.test.ID()).Record, Suite: retry.Suite{Tests: book.config.Baseline.Tests},
	}
	if policy.Judges(progress) {
		share := progress.Usual.OfSuiteDrop(e.test.Attempts)
		book.evidence, e.evidence = book.evidence+share-e.evidence, share
		progress.Suite.Evidence = book.evidence
	}
	if e.inFlight = max(e.inFlight-1, 0); e.inFlight > 0 {
		// The next attempt is paid for, and may be under way.
		policy.Budget = retry.NoBudget
		e.decision = policy.Decide(progress)
		e.decision.Cost, e.decision.AtOnce = 0, 0
	} else {
		e.decision = policy.Decide(progress)
		e.inFlight = e.decision.AtOnce
	}
	if e.decision.Again && book.interrupted {
		e.decision.Again, e.decision.Cost = false, 0
		if e.decision.Status.Red() {
			e.decision.Stopped = "the run was stopped"
		}
	}
	book.spent += e.decision.Cost
	e.test.Status, e.test.MaxAttempts, e.test.Stopped = e.decision.Status, e.decision.Allowed, e.decision.Stopped
}

// classified gives a filed attempt its final kind. Whatever is not plainly a
// pass or a skip is a failure, and one of no known kind is never retried.
func (l *Ledger) classified(filing Filing) result.Attempt {
	attempt := filing.Attempt
	if attempt.Outcome == result.OutcomePassed || attempt.Outcome == result.OutcomeSkipped {
		attempt.Kind, attempt.Rule, attempt.Output = "", "", ""
		return attempt
	}
	verdict := classify.Verdict{Kind: attempt.Kind, Rule: attempt.Rule, Message: attempt.Message}
	if len(filing.Raised) > 0 {
		verdict = classify.Exceptions(filing.Raised)
	}
	verdict.Kind = verdict.Kind.OrUnknown()
	verdict = l.config.Patterns.Apply(verdict, filing.Failure)
	attempt.Outcome, attempt.Kind, attempt.Rule, attempt.Message = verdict.Kind.Outcome(), verdict.Kind, verdict.Rule, verdict.Message
	return attempt
}
