package report

import (
	"cmp"
	"fmt"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// cause is the attempt that explains a test's status. A red test that has none, as when it never ran, gets a stand-in.
func cause(test result.Test) result.Attempt {
	if i := test.Explaining(); i >= 0 {
		return test.Attempts[i]
	}
	standIn := result.Attempt{Outcome: result.OutcomeErrored, Kind: result.Unknown, Message: "no failing attempt was recorded"}
	if test.Status == result.Failed {
		standIn.Outcome = result.OutcomeFailed
	}
	if stoppedExplains(test) {
		standIn.Message = test.Stopped
	}
	return standIn
}

// stoppedExplains reports whether Stopped is all that says why test is red.
func stoppedExplains(test result.Test) bool {
	return test.Status.Red() && test.Stopped != "" && test.Failures() == 0
}

// reason says in plain text how an attempt ended.
func reason(attempt result.Attempt, limit int) string {
	return explain(attempt, text.Line(attempt.Message, limit))
}

// explain says how an attempt ended, given its message in a form fit to show.
func explain(attempt result.Attempt, message string) string {
	switch attempt.Outcome {
	case result.OutcomePassed:
		return "passed"
	case result.OutcomeSkipped:
		return labelled("skipped", message)
	case result.OutcomeFailed:
		return cmp.Or(message, result.Assertion.Label())
	}
	return labelled(attempt.Kind.Label(), message)
}

func labelled(label, message string) string {
	if message == "" {
		return label
	}
	return label + ": " + message
}

// story says in a few words how a troubled test's attempts went.
func story(test result.Test) string {
	n, broken, passed := len(test.Attempts), test.Failures(), test.Passes()
	switch {
	case test.Status == result.Flaky && test.PassedOn() > 1:
		return fmt.Sprintf("passed on attempt %d", test.PassedOn())
	case test.Status == result.Flaky, test.Status == result.Passed, broken == 0 && passed > 0:
		return fmt.Sprintf("passed %d of %s", passed, text.Count(n, "attempt"))
	case n <= 1:
		return "not retried"
	case test.Status == result.Failed, test.FailedInQuarantine():
		return fmt.Sprintf("failed %d of %d attempts", broken, n)
	}
	return fmt.Sprintf("errored after %d attempts", n)
}
