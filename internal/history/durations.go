package history

import (
	"slices"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
)

const (
	// A run recorded this long before an event has reached every cache by then.
	settlingTime = 10 * time.Minute
	timedRuns    = 5
)

// Durations returns each test's mean seconds in a run, for balancing shards.
//
// Shards read the history at different moments, and must still get the same answer. So it rests on the last runs that
// were complete well before event, the time that they share, or failing those on the very first.
func (h History) Durations(legName string, event time.Time) map[result.TestID]float64 {
	leg := h.Legs[legName]
	if leg == nil {
		return nil
	}
	complete := slices.DeleteFunc(slices.Clone(leg.Runs), Run.Partial)
	runs := slices.DeleteFunc(slices.Clone(complete), func(run Run) bool { return run.Recorded.After(event.Add(-settlingTime)) })
	if len(runs) == 0 {
		runs = complete[:min(len(complete), 1)]
	}
	runs = runs[max(len(runs)-timedRuns, 0):]
	durations := map[result.TestID]float64{}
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
