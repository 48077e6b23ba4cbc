package dashboard

import (
	"cmp"

	"github.com/org/llm-e2e-action/internal/gate"
	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/text"
)

// trendRuns is the largest number of runs that a trend counts as the latest.
const trendRuns = 20

// A trend compares a test's latest runs with all of its earlier ones.
type trend struct {
	Before, After history.Counts
	// Direction is "worse" or "better" only if the two intervals do not overlap.
	Direction string
	// MissingRuns is how many more runs are needed to tell.
	MissingRuns int
}

// Trend looks at the whole history, not only at the recent runs.
func (t test) Trend() trend {
	var judged []history.Run
	for _, run := range t.runs {
		if history.At(run.Outcomes, t.column).Counts().Runs > 0 {
			judged = append(judged, run)
		}
	}
	split := len(judged) - min(len(judged)/2, trendRuns)
	found := trend{
		Before: ofTest(judged[:split], t.column).Record, After: ofTest(judged[split:], t.column).Record,
		MissingRuns: max(2*gate.MinRuns-len(judged), 0),
	}
	lowBefore, highBefore := gate.Interval(found.Before)
	switch low, high := gate.Interval(found.After); {
	case found.MissingRuns > 0:
	case high < lowBefore:
		found.Direction = "worse"
	case low > highBefore:
		found.Direction = "better"
	}
	return found
}

// Label says the trend in a few words.
func (t trend) Label() string {
	if t.MissingRuns > 0 {
		return "needs " + text.Count(t.MissingRuns, "more run")
	}
	return cmp.Or(t.Direction, "no clear change")
}
