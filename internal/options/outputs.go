package options

import (
	"strconv"

	"github.com/org/llm-e2e-action/internal/result"
)

// Published is what the outputs are made from.
type Published struct {
	Verdict                           result.Status
	Totals                            result.Totals
	JUnitPath, ResultPath, CommentURL string
}

// An Output is one output of the action.
type Output struct {
	Name, Description string
	Value             func(Published) string
}

// Outputs lists every output, in the order of the docs. Released names never change.
var Outputs = []Output{
	{"verdict", "`passed`, `failed` or `errored`.", func(f Published) string { return string(f.Verdict) }},
	{"tests", "How many tests there are, skipped ones included.", func(f Published) string { return strconv.Itoa(f.Totals.Tests) }},
	{"passed", "Tests that passed, flaky ones included.", func(f Published) string { return strconv.Itoa(f.Totals.Passed) }},
	{"flaky", "Tests that passed after a failure.", func(f Published) string { return strconv.Itoa(f.Totals.Flaky) }},
	{"failed", "Tests that failed their assertions.", func(f Published) string { return strconv.Itoa(f.Totals.Failed) }},
	{"errored", "Tests that a system error stopped.", func(f Published) string { return strconv.Itoa(f.Totals.Errored) }},
	{"skipped", "Tests that were skipped.", func(f Published) string { return strconv.Itoa(f.Totals.Skipped) }},
	{"attempts", "Attempts of the tests that were not skipped.", func(f Published) string { return strconv.Itoa(f.Totals.Attempts) }},
	{"retry-rate", "Of the tests that were not skipped, the fraction that ran again after failing.", func(f Published) string { return rate(f.Totals.RetryRate()) }},
	{"first-attempt-pass-rate", "Of the tests that were not skipped, the fraction whose first attempt passed.", func(f Published) string { return rate(f.Totals.FirstAttemptPassRate()) }},
	{"junit-path", "The JUnit file, relative to the workspace.", func(f Published) string { return f.JUnitPath }},
	{"result-path", "`result.json`, relative to the workspace.", func(f Published) string { return f.ResultPath }},
	{"comment-url", "The comment's URL, or empty if there is none.", func(f Published) string { return f.CommentURL }},
}

func rate(fraction float64) string { return strconv.FormatFloat(fraction, 'f', 4, 64) }
