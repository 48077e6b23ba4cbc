// Package gate weighs a run against its history and against the user's limits. While tests run it amends the plain
// retry policy, and afterwards it names what has regressed. docs/history.md gives the method.
package gate

import (
	"fmt"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
)

// Mode is the setting of the regression gate.
type Mode string

// Warn only reports. Fail and Thorough take extra samples, and fail what has regressed.
const (
	Off      Mode = "off"
	Warn     Mode = "warn"
	Fail     Mode = "fail"
	Thorough Mode = "thorough"
)

// Enforced reports whether the gate can change a verdict.
func (m Mode) Enforced() bool { return m == Fail || m == Thorough }

// A Gate judges the tests of one leg. Without a Baseline it leaves them to plain retries. It is not safe for
// concurrent use.
type Gate struct {
	Mode     Mode
	Baseline history.Baseline
	// Costly says that each further attempt may run the whole suite, so no test gets more than its usual attempts.
	Costly bool

	// suite is the evidence so far for a drop in the whole suite, and shares is what each test has added to it.
	suite  float64
	shares map[result.TestID]float64
}

// judges reports whether a test's attempts are weighed against its history. A test that is allowed one attempt has
// opted out; 0 means that the number is unknown.
func (g *Gate) judges(usual history.Counts, allowed int) bool {
	return g.Mode != Off && usual.Runs >= MinRuns && usual.Rate() >= lowestJudgedRate && allowed != 1
}

// regression says why a judged test has regressed, or is empty if it has not.
func (g *Gate) regression(usual, now history.Counts) string {
	if testEvidence(usual, now) < testRegressed(g.Baseline.Tests) {
		return ""
	}
	return "it has regressed: " + contrast(usual, now)
}

func contrast(usual, now history.Counts) string {
	return fmt.Sprintf("%d of %d attempts passed, against %d of %d in its history", now.Passes, now.Attempts(), usual.Passes, usual.Attempts())
}
