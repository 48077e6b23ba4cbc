package options

import (
	"math"
	"strconv"

	"github.com/org/llm-e2e-action/internal/result"
)

// Published is what the outputs are made from.
type Published struct {
	Verdict result.Status
	// Watched says whether the run watched its calls to the model.
	Watched                           bool
	Usage                             result.Usage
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
	{"tests", "How many tests there are, skipped ones included.",
		func(f Published) string { return strconv.Itoa(f.Totals.Tests) }},
	{"passed", "Tests that passed, flaky ones included.", func(f Published) string { return strconv.Itoa(f.Totals.Passed) }},
	{"flaky", "Tests that passed after a failure.", func(f Published) string { return strconv.Itoa(f.Totals.Flaky) }},
	{"failed", "Tests that failed their assertions.", func(f Published) string { return strconv.Itoa(f.Totals.Failed) }},
	{"errored", "Tests that a system error stopped.", func(f Published) string { return strconv.Itoa(f.Totals.Errored) }},
	{"skipped", "Tests that were skipped, or failed in quarantine.",
		func(f Published) string { return strconv.Itoa(f.Totals.Skipped) }},
	{"quarantined", "Tests in quarantine, passed or not.",
		func(f Published) string { return strconv.Itoa(f.Totals.Quarantined) }},
	{"attempts", "Attempts of the tests that were not skipped.",
		func(f Published) string { return strconv.Itoa(f.Totals.Attempts) }},
	{"retry-rate", "Of the tests that were not skipped, the fraction that ran again after failing.",
		func(f Published) string { return rate(f.Totals.RetryRate()) }},
	{"first-attempt-pass-rate", "Of the tests that were not skipped, the fraction whose first attempt passed.",
		func(f Published) string { return rate(f.Totals.FirstAttemptPassRate()) }},
	{"calls", "Calls to the model. Empty unless `model-calls` is on.",
		func(f Published) string { return known(f.Watched, strconv.Itoa(f.Usage.Calls)) }},
	{"tokens", "Tokens in and out, of the calls that gave them. Empty if none did.",
		func(f Published) string {
			return known(f.Usage.Tokens.Total() > 0, strconv.Itoa(f.Usage.Tokens.Total()))
		}},
	{"cost", "Dollars, of the calls whose tokens and price are known. Empty if there are none.",
		func(f Published) string {
			return known(f.Usage.Priced > 0, strconv.FormatFloat(math.Round(f.Usage.Cost*1e9)/1e9, 'f', -1, 64))
		}},
	{"junit-path", "The JUnit file, relative to the workspace if it lies inside.",
		func(f Published) string { return f.JUnitPath }},
	{"result-path", "`result.json`, relative to the workspace if it lies inside.",
		func(f Published) string { return f.ResultPath }},
	{"comment-url", "The comment's URL, or empty if there is none.", func(f Published) string { return f.CommentURL }},
}

// known keeps an unknown figure from passing for zero.
func known(isKnown bool, figure string) string {
	if !isKnown {
		return ""
	}
	return figure
}

func rate(fraction float64) string { return strconv.FormatFloat(fraction, 'f', 4, 64) }
