// Package testutil builds results for unit tests.
package testutil

import (
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
)

// Attempts acts out letters: P passed, S skipped, F failed, E a server error, X a crash. Lower case marks a sample.
func Attempts(letters string) (attempts []result.Attempt) {
	for _, letter := range letters {
		attempt := map[string]result.Attempt{
			"P": {Outcome: result.OutcomePassed},
			"S": {Outcome: result.OutcomeSkipped},
			"F": {Outcome: result.OutcomeFailed, Kind: result.Assertion, Message: "model text"},
			"E": {Outcome: result.OutcomeErrored, Kind: result.Server},
			"X": {Outcome: result.OutcomeErrored, Kind: result.Crash},
		}[strings.ToUpper(string(letter))]
		attempt.Sample = letter >= 'a'
		attempts = append(attempts, attempt)
	}
	return attempts
}

// Test is a test of the suite "e2e" that passed with these attempts, each of which took the given time.
func Test(name, letters string, seconds float64) result.Test {
	test := result.Test{Suite: "e2e", Name: name, Status: result.Passed, MaxAttempts: 3, Attempts: Attempts(letters)}
	for i := range test.Attempts {
		test.Attempts[i].Seconds = seconds
	}
	return test
}
