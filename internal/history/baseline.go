package history

import (
	"slices"
	"time"

	"github.com/org/llm-e2e-action/internal/estimate"
	"github.com/org/llm-e2e-action/internal/result"
)

// RecentRuns is how far back a test is compared. More would sharpen the gate,
// but make it slower to accept a change that was merged on purpose.
const RecentRuns = 50

// Usual is how a test has behaved lately.
type Usual struct {
	estimate.Record
	// Seconds is the median time of an attempt, and SlowSeconds the 90th percentile.
	Seconds, SlowSeconds float64
}

// A Baseline is what a leg's recent runs lead us to expect. The zero value expects nothing.
type Baseline struct {
	summary result.Baseline
	usual   map[ID]Usual
	// Tests is how many tests the latest runs executed.
	Tests int
}

// Usual returns the zero value for a test that has no history.
func (b Baseline) Usual(suite, name string) Usual { return b.usual[ID{suite, name}] }

// Baseline summarises a leg.
func (h History) Baseline(legName string) Baseline {
	leg := h.Legs[legName]
	if leg == nil {
		leg = &Leg{}
	}
	recent := leg.Runs[max(len(leg.Runs)-RecentRuns, 0):]
	b := Baseline{
		summary: result.Baseline{Runs: len(recent), MissingRuns: max(estimate.MinRuns-len(recent), 0)},
		usual:   make(map[ID]Usual, len(leg.Tests)),
	}
	for _, run := range recent {
		b.summary.Branch = run.Branch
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
			b.summary.Executed++
			if attempts.Retried() {
				b.summary.Retried++
			}
			if age == len(recent)-1 {
				b.Tests += max(run.ShardCount, 1) / max(len(run.Shards), 1)
			}
			if passes, failures := attempts.Passes(), attempts.Failures(); passes+failures > 0 {
				usual.Runs, usual.Passes, usual.Failures = usual.Runs+1, usual.Passes+passes, usual.Failures+failures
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

const (
	// A run recorded this long before an event has reached every cache by then.
	settlingTime = 10 * time.Minute
	timedRuns    = 5
)

// Durations returns each test's mean seconds in a run, for balancing shards.
//
// Shards read the history at different moments, and must still get the same
// answer. So it rests on the last runs that were complete well before event,
// the time that they share, or failing those on the very first.
func (h History) Durations(legName string, event time.Time) map[ID]float64 {
	leg := h.Legs[legName]
	if leg == nil {
		return nil
	}
	complete := slices.DeleteFunc(slices.Clone(leg.Runs), func(run Run) bool { return len(run.Shards) < run.ShardCount })
	runs := slices.DeleteFunc(slices.Clone(complete), func(run Run) bool { return run.Recorded.After(event.Add(-settlingTime)) })
	if len(runs) == 0 {
		runs = complete[:min(len(complete), 1)]
	}
	runs = runs[max(len(runs)-timedRuns, 0):]
	durations := map[ID]float64{}
	for i, id := range leg.Tests {
		total, count := 0, 0
		for _, run := range runs {
			if At(run.Outcomes, i) != "" {
				total, count = total+At(run.Milliseconds, i), count+1
			}
		}
		if count > 0 {
			durations[id] = float64(total) / 1000 / float64(count)
		}
	}
	return durations
}
