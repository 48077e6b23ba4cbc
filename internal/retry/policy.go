// Package retry is the one policy, for every framework: given a test's
// attempts so far, does it run again, when, and with what status if not.
package retry

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/org/llm-e2e-action/internal/estimate"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// DefaultAttempts is what a test gets unless someone says otherwise.
const DefaultAttempts = 3

// NoBudget is the [Policy.Budget] of a run that may retry as often as its tests allow.
const NoBudget = -1

// A Policy holds the user's retry settings.
type Policy struct {
	// MaxAttempts also serves Adaptive, for tests with too little history.
	MaxAttempts int
	Adaptive    bool
	// Overrides outrank what a test asks for; the last one that matches wins.
	Overrides []Override
	MinPasses int
	On        []result.Kind
	// Budget is the most retries in one run.
	Budget   int
	Parallel bool
	Gate     Gate
}

// An Override sets the attempts of the tests whose names match.
type Override struct {
	Pattern  *regexp.Regexp
	Attempts int
}

// Wishes are what a test asks for itself, through llmtest or a client.
type Wishes struct {
	Attempts int `json:"attempts,omitempty"`
	// MinPasses can raise the policy's, and never lowers it.
	MinPasses int `json:"min_passes,omitempty"`
	// Adaptive asks for attempts chosen from history, and Parallel for all retries at once.
	Adaptive bool `json:"adaptive,omitempty"`
	Parallel bool `json:"parallel,omitempty"`
}

// Progress is how far one test has come.
type Progress struct {
	Name     string
	Wishes   Wishes
	Attempts []result.Attempt
	// Launches counts the rounds in which the test could have run. It exceeds
	// len(Attempts) for a subtest that some rounds did not reach.
	Launches int
	// Spent is how much of the budget the whole run has used.
	Spent int
	// CanOverlap says that the runner can start several attempts at once, and
	// Costly that each further attempt may run the whole suite.
	CanOverlap, Costly bool
	Usual              estimate.Record
	Suite              Suite
}

// A Decision is what the policy makes of a test's progress.
type Decision struct {
	// Status is final unless Again is set; then it holds if no attempt follows.
	Status result.Status
	// Again grants another attempt, to start after Wait.
	Again bool
	Wait  time.Duration
	// Sample says that the attempt is for the regression gate; plain retries would have stopped.
	Sample bool
	// AtOnce, if above 1, is how many attempts are granted together.
	AtOnce int
	// Cost is what the grant takes from the budget.
	Cost int
	// Allowed is how many attempts the test may have in all.
	Allowed int
	// Stopped explains a red status when attempts are left over.
	Stopped string
}

// Decide judges a test that has at least one attempt.
func (p Policy) Decide(test Progress) Decision {
	if _, ended := p.endingError(test); ended || !p.enforces(test) {
		return p.plain(test)
	}
	return p.gate(test, p.plain(test))
}

// plain decides without regard to history.
func (p Policy) plain(test Progress) Decision {
	allowed := p.allowed(test)
	if attempt, ended := p.endingError(test); ended {
		return Decision{Allowed: allowed, Status: result.Errored, Stopped: p.whyNotRetried(attempt)}
	}
	soFar := result.Test{Attempts: test.Attempts}
	missing := min(p.passesNeeded(test), allowed) - soFar.Passes()
	left := allowed - test.used()
	last := test.last()

	decision := Decision{Allowed: allowed, Status: status(soFar, missing <= 0)}
	switch {
	case !decision.Status.Red():
	case last.Outcome == result.OutcomeSkipped:
		decision.Stopped = "it was skipped when it ran again, and only a pass counts"
	case last.Broke() && !slices.Contains(p.On, last.Kind):
		decision.Stopped = p.whyNotRetried(last)
	case left <= 0:
	case missing > left:
		decision.Stopped = fmt.Sprintf("it can no longer reach min-passes (%d)", p.passesNeeded(test))
	case soFar.Failures() == 0:
		decision.Again = true
	case !p.affords(test.Spent):
		decision.Stopped = fmt.Sprintf("the retry-budget of %d is spent", p.Budget)
	default:
		decision.Again, decision.Cost, decision.Wait = true, 1, backoff(test.Attempts)
		// A burst is the wrong answer to a provider that is struggling.
		if p.WantsOverlap(test.Wishes) && test.CanOverlap && decision.Wait == 0 {
			for decision.Cost < left && p.affords(test.Spent+decision.Cost) {
				decision.Cost++
			}
			decision.AtOnce = decision.Cost
		}
	}
	return decision
}

// WantsOverlap reports whether a test's retries should all start at once.
func (p Policy) WantsOverlap(wishes Wishes) bool { return p.Parallel || wishes.Parallel }

// endingError finds a system error that is not retried. No pass outweighs it,
// even one from a sample before it or from an attempt that ran beside it.
func (p Policy) endingError(test Progress) (result.Attempt, bool) {
	for _, attempt := range test.Attempts {
		if attempt.Outcome == result.OutcomeErrored && !slices.Contains(p.On, attempt.Kind) {
			return attempt, true
		}
	}
	return result.Attempt{}, false
}

func (t Progress) last() result.Attempt { return t.Attempts[len(t.Attempts)-1] }

func (t Progress) used() int { return max(len(t.Attempts), t.Launches) }

func (p Policy) passesNeeded(test Progress) int { return max(p.MinPasses, test.Wishes.MinPasses, 1) }

func (p Policy) affords(spent int) bool { return p.Budget == NoBudget || spent < p.Budget }

func (p Policy) allowed(test Progress) int {
	for _, override := range slices.Backward(p.Overrides) {
		if override.covers(test.Name) {
			return override.Attempts
		}
	}
	if test.Wishes.Attempts > 0 {
		return min(test.Wishes.Attempts, result.AttemptLimit)
	}
	if (p.Adaptive || test.Wishes.Adaptive) && test.Usual.Judgeable() {
		return test.Usual.AttemptsNeeded(test.Suite.Tests) + p.passesNeeded(test) - 1
	}
	if test.Wishes.Adaptive {
		return max(p.MaxAttempts, DefaultAttempts)
	}
	return p.MaxAttempts
}

// covers also tries the name's parents, so that ^TestTable$ reaches its subtests.
func (o Override) covers(name string) bool {
	for !o.Pattern.MatchString(name) {
		slash := strings.LastIndexByte(name, '/')
		if slash < 0 {
			return false
		}
		name = name[:slash]
	}
	return true
}

func status(test result.Test, enoughPasses bool) result.Status {
	failure, failed := test.LastFailure()
	switch {
	case enoughPasses && slices.ContainsFunc(test.Attempts, func(a result.Attempt) bool { return a.Broke() && !a.Sample }):
		return result.Flaky
	case enoughPasses:
		return result.Passed
	case failure.Outcome == result.OutcomeFailed:
		return result.Failed
	case failed, test.PassedOn() > 0:
		return result.Errored
	}
	return result.Skipped
}

func (p Policy) whyNotRetried(attempt result.Attempt) string {
	why := fmt.Sprintf("kind %s (rule %s)", attempt.Kind, attempt.Rule)
	switch {
	case attempt.Kind == result.Assertion:
		return why + " is not in retry-on; add assertion to it"
	case slices.Contains(result.RetryableKinds, attempt.Kind):
		return fmt.Sprintf("%s is not %s; to retry it, add %s to retry-on or set assertion-pattern", why, text.Or(p.On), attempt.Kind)
	case attempt.Kind.Fatal():
		return why + " is never retried"
	}
	return why + " is not retried; if this is really a failed assertion, set assertion-pattern"
}
