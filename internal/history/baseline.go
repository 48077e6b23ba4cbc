package history

import (
	"regexp"
	"slices"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
)

// RecentRuns is how many runs make up a test's usual pass rate.
const RecentRuns = 50

// A Dated pattern picks out tests by name, up to and including a day in UTC.
type Dated struct {
	Pattern *regexp.Regexp
	// End is the midnight that ends the day. It is zero if there is no last day.
	End time.Time
}

// Day is the last day, as the user wrote it.
func (d Dated) Day() string { return d.End.AddDate(0, 0, -1).Format(time.DateOnly) }

// Usual is how a test has behaved lately.
type Usual struct {
	ID result.TestID
	Counts
	// Seconds is the median time of an attempt, and SlowSeconds the 90th percentile.
	Seconds, SlowSeconds float64
	// Request is empty if the test's request is unknown, or varies.
	Request result.RequestDigest
	// MostlyRuns says that the test was executed in most runs, and StillRuns that the latest ones are among them.
	MostlyRuns, StillRuns bool
	// AcceptedUntil is the time before which the test's runs are forgotten.
	AcceptedUntil time.Time

	column int
}

// In returns the test's attempts in a run of its baseline.
func (u Usual) In(run *Run) Attempts {
	if run.Recorded.Before(u.AcceptedUntil) {
		return ""
	}
	return At(run.Outcomes, u.column)
}

// RegressionIn returns what the gate found of the test in a run of its baseline, unless that has been accepted.
func (u Usual) RegressionIn(run *Run) (Regression, bool) {
	found, ok := run.Regressions[u.column]
	return found, ok && !found.Since.Recorded.Before(u.AcceptedUntil) && min(found.Passes, found.Failures) >= 0
}

// A Baseline is what a leg's runs lead us to expect. The zero value expects nothing.
type Baseline struct {
	Summary result.Baseline
	// Runs is the whole window, oldest first, and Known has each test that is in it.
	Runs  []Run
	Known []Usual
	// Tests is how many tests the latest runs executed.
	Tests int

	columns map[result.TestID]int
}

// Usual returns no counts for a test that has no history.
func (b Baseline) Usual(id result.TestID) Usual {
	if column, known := b.columns[id]; known {
		return b.Known[column]
	}
	return Usual{ID: id, column: len(b.Known)}
}

// Baseline summarises a leg. It forgets the runs of the accepted tests, up to the end of their patterns' days.
func (h History) Baseline(legName string, accepted ...Dated) Baseline {
	leg := h.Legs[legName]
	if leg == nil {
		leg = &Leg{}
	}
	recent := leg.Runs[max(len(leg.Runs)-RecentRuns, 0):]
	complete := slices.DeleteFunc(slices.Clone(recent), Run.Partial)
	b := Baseline{
		Summary: result.Baseline{Runs: len(recent)}, Runs: leg.Runs, columns: make(map[result.TestID]int, len(leg.Tests)),
	}
	for _, run := range recent {
		b.Summary.Branch = run.Branch
	}
	for column, id := range leg.Tests {
		usual := Usual{ID: id, column: column, Request: usualRequest(recent, column)}
		for _, rule := range accepted {
			if rule.End.After(usual.AcceptedUntil) && result.Covers(rule.Pattern, id.Name) {
				usual.AcceptedUntil = rule.End
			}
		}
		usual.addRuns(recent)
		usual.notePresence(complete)
		b.count(recent, column)
		b.columns[id], b.Known = column, append(b.Known, usual)
	}
	return b
}

func (b *Baseline) count(runs []Run, column int) {
	for i := range runs {
		attempts := At(runs[i].Outcomes, column)
		if !attempts.Executed() {
			continue
		}
		if b.Summary.Executed++; attempts.Retried() {
			b.Summary.Retried++
		}
		if i == len(runs)-1 {
			b.Tests += max(runs[i].ShardCount, 1) / max(len(runs[i].Shards), 1)
		}
	}
}

func (u *Usual) addRuns(runs []Run) {
	seconds := make([]float64, 0, len(runs))
	for i := range runs {
		attempts := u.In(&runs[i])
		if counts := attempts.Counts(); counts.Runs > 0 {
			u.Counts = u.Plus(counts)
			seconds = append(seconds, float64(At(runs[i].Milliseconds, u.column))/1000/float64(len(attempts)))
		}
	}
	if slices.Sort(seconds); len(seconds) > 0 {
		u.Seconds, u.SlowSeconds = seconds[len(seconds)/2], seconds[len(seconds)*9/10]
	}
}

// notePresence counts from the test's first run. It asks for the two latest, since a name that is made up afresh in each
// run is always in the last one.
func (u *Usual) notePresence(runs []Run) {
	seen, executed, inARow := 0, 0, 0
	for i := range runs {
		attempts := u.In(&runs[i])
		if seen > 0 || attempts != "" {
			seen++
		}
		if inARow++; attempts.Executed() {
			executed++
		} else {
			inARow = 0
		}
	}
	u.MostlyRuns = 2*executed > seen
	u.StillRuns = u.MostlyRuns && inARow >= min(len(runs), 2)
}
