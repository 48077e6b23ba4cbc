package history

import "github.com/org/llm-e2e-action/internal/result"

// Counts pool a test's attempts. Passes over attempts is unbiased however the runs stopped retrying, which the share
// of green runs is not. System errors say nothing of the model, and are left out.
type Counts struct {
	Runs, Passes, Failures int
}

// Count returns the counts of one run.
func Count(attempts []result.Attempt) Counts {
	counts := Counts{Runs: 1}
	for _, attempt := range attempts {
		switch attempt.Outcome {
		case result.OutcomePassed:
			counts.Passes++
		case result.OutcomeFailed:
			counts.Failures++
		}
	}
	return counts
}

// Plus pools two counts.
func (c Counts) Plus(more Counts) Counts {
	return Counts{c.Runs + more.Runs, c.Passes + more.Passes, c.Failures + more.Failures}
}

// Attempts is the number of attempts that were counted.
func (c Counts) Attempts() int { return c.Passes + c.Failures }

// Rate is the pass rate, or 0 without attempts.
func (c Counts) Rate() float64 { return float64(c.Passes) / float64(max(c.Attempts(), 1)) }
