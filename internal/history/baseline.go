package history

import (
	"slices"

	"github.com/org/llm-e2e-action/internal/result"
)

// RecentRuns is how far back a test is compared. More would sharpen the gate,
// but make it slower to accept a change that was merged on purpose.
const RecentRuns = 50

// Usual is how a test has behaved lately.
type Usual struct {
	Counts
	// Seconds is the median time of an attempt, and SlowSeconds the 90th percentile.
	Seconds, SlowSeconds float64
}

// A Baseline is what a leg's recent runs lead us to expect. The zero value expects nothing.
type Baseline struct {
	Summary result.Baseline
	usual   map[result.TestID]Usual
	// Tests is how many tests the latest runs executed.
	Tests int
}

// Usual returns the zero value for a test that has no history.
func (b Baseline) Usual(id result.TestID) Usual { return b.usual[id] }

// Baseline summarises a leg.
func (h History) Baseline(legName string) Baseline {
	leg := h.Legs[legName]
	if leg == nil {
		leg = &Leg{}
	}
	recent := leg.Runs[max(len(leg.Runs)-RecentRuns, 0):]
	b := Baseline{
		Summary: result.Baseline{Runs: len(recent)},
		usual:   make(map[result.TestID]Usual, len(leg.Tests)),
	}
	for _, run := range recent {
		b.Summary.Branch = run.Branch
	}
	var seconds []float64
	for i, id := range leg.Tests {
		var usual Usual
		seconds = seconds[:0]
		for age, run := range recent {
			attempts := At(run.Outcomes, i)
			if !attempts.Executed() {
				continue
			}
			b.Summary.Executed++
			if attempts.Retried() {
				b.Summary.Retried++
			}
			if age == len(recent)-1 {
				b.Tests += max(run.ShardCount, 1) / max(len(run.Shards), 1)
			}
			if counts := attempts.Counts(); counts.Runs > 0 {
				usual.Counts = usual.Plus(counts)
				seconds = append(seconds, float64(At(run.Milliseconds, i))/1000/float64(len(attempts)))
			}
		}
		if slices.Sort(seconds); len(seconds) > 0 {
			usual.Seconds, usual.SlowSeconds = seconds[len(seconds)/2], seconds[len(seconds)*9/10]
			b.usual[id] = usual
		}
	}
	return b
}
