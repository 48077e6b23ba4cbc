package dashboard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/org/llm-e2e-action/internal/estimate"
	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

const (
	// recentRuns is how many of the latest runs stand behind every figure that
	// is not a chart over time. The comment compares with as many.
	recentRuns = history.RecentRuns
	// trendRuns is the most runs that a trend sets against all before them.
	trendRuns = 20
	mostBars  = 6
)

// A leg is what the page and the summary say of one leg of the history.
type leg struct {
	Name string
	// Runs has every run, oldest first. Recent sums the last RecentRuns of them.
	Runs       []run
	Recent     tally
	RecentRuns int

	source *history.Leg
	tests  []test
}

type run struct {
	history.Run
	Totals tally
}

// Partial reports whether some of the run's shards were never recorded.
func (r run) Partial() bool { return len(r.Shards) < r.ShardCount }

// A test is one that executed in the recent runs, with their tally.
type test struct {
	history.ID
	tally
	column int
	runs   []history.Run
}

func newLeg(name string, source *history.Leg) leg {
	recent := latest(source.Runs, recentRuns)
	l := leg{Name: name, Recent: ofRuns(recent), RecentRuns: len(recent), source: source}
	for i := range source.Runs {
		l.Runs = append(l.Runs, run{source.Runs[i], ofRuns(source.Runs[i : i+1])})
	}
	for column, id := range source.Tests {
		if t := ofTest(recent, column); t.Executed > 0 {
			l.tests = append(l.tests, test{id, t, column, source.Runs})
		}
	}
	return l
}

func latest[T any](items []T, n int) []T { return items[max(len(items)-n, 0):] }

// Last is the newest run.
func (l leg) Last() run { return l.Runs[len(l.Runs)-1] }

// MostRetried returns every test that was retried lately, worst first.
func (l leg) MostRetried() []test {
	return l.ranked(func(t test) float64 { return float64(t.Retried) })
}

// ranked returns the tests whose score is above zero, highest first.
func (l leg) ranked(score func(test) float64) []test {
	tests := slices.DeleteFunc(slices.Clone(l.tests), func(t test) bool { return score(t) <= 0 })
	slices.SortFunc(tests, func(a, b test) int {
		return cmp.Or(cmp.Compare(score(b), score(a)), cmp.Compare(a.Record.Rate(), b.Record.Rate()), cmp.Compare(a.Name, b.Name), a.column-b.column)
	})
	return tests
}

// A trend sets a test's latest runs against all of its earlier ones.
type trend struct {
	Before, After estimate.Record
	// Direction is "worse" or "better" only if the two intervals do not overlap.
	Direction string
	// MissingRuns is how many more runs are needed to tell.
	MissingRuns int
}

// Trend looks at the whole history, not only at the recent runs.
func (t test) Trend() trend {
	var judged []history.Run
	for _, run := range t.runs {
		if attempts := history.At(run.Outcomes, t.column); attempts.Passes()+attempts.Failures() > 0 {
			judged = append(judged, run)
		}
	}
	split := len(judged) - min(len(judged)/2, trendRuns)
	found := trend{
		Before: ofTest(judged[:split], t.column).Record, After: ofTest(judged[split:], t.column).Record,
		MissingRuns: max(2*estimate.MinRuns-len(judged), 0),
	}
	lowBefore, highBefore := found.Before.Interval()
	switch low, high := found.After.Interval(); {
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
	switch {
	case t.MissingRuns == 1:
		return "needs 1 more run"
	case t.MissingRuns > 0:
		return fmt.Sprintf("needs %d more runs", t.MissingRuns)
	}
	return cmp.Or(t.Direction, "no clear change")
}

// A bar is one line of a bar chart.
type bar struct {
	// Label is our text; Name, which stands in for it, is the user's.
	Label, Name, Suite string
	Value              string
	// Length is a fraction of the full width, and Tone a class of the style sheet.
	Length float64
	Tone   string
}

// PassedOn divides the recent executions by the attempt on which they first passed.
func (l leg) PassedOn() (bars []bar) {
	t := l.Recent
	add := func(label, tone string, n int, evenIfNone bool) {
		if n > 0 || evenIfNone {
			bars = append(bars, bar{Label: label, Tone: tone, Length: share(n, t.Executed), Value: countAndShare(n, t.Executed)})
		}
	}
	for i, n := range t.passedOn {
		label, tone := fmt.Sprint("Attempt ", i+1), "retry"
		if i == 0 {
			tone = "good"
		} else if i+1 == lastAttemptShown {
			label += " or later"
		}
		add(label, tone, n, i == 0 || slices.Max(t.passedOn[i:]) > 0)
	}
	add("Only on a sample of the gate", "retry", t.passedOnSample, false)
	add("Never: failed assertions", "bad", t.failed, true)
	add("Never: a system error", "other", t.errored, false)
	return bars
}

// Reasons counts the recent attempts that broke, by check or else by kind.
func (l leg) Reasons() (bars []bar) {
	counts, total := map[string]int{}, 0
	for _, run := range latest(l.source.Runs, recentRuns) {
		for _, reasons := range run.Reasons {
			for _, reason := range reasons {
				counts[reason]++
				total++
			}
		}
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	rest := total
	for _, name := range names[:min(len(names), mostBars)] {
		b := bar{Name: name, Length: share(counts[name], total), Value: countAndShare(counts[name], total), Tone: "retry"}
		switch kind := result.Kind(name); {
		case kind == result.Assertion:
			b.Label = "The test’s own assertion"
		case kind.Valid(), name == "":
			b.Label, b.Tone = kind.Label(), "other"
		}
		bars, rest = append(bars, b), rest-counts[name]
	}
	if rest > 0 {
		bars = append(bars, bar{Label: "All others", Length: share(rest, total), Value: countAndShare(rest, total), Tone: "other"})
	}
	return bars
}

// Slowest lists the tests that take most time in a run, retries included.
func (l leg) Slowest() []bar {
	return l.costliest(func(t test) float64 { return t.Seconds / float64(t.Executed) }, text.Seconds)
}

// Hungriest lists the tests that use most tokens in a run, retries included.
func (l leg) Hungriest() []bar {
	return l.costliest(func(t test) float64 { return t.Tokens / float64(t.Executed) }, compact)
}

func (l leg) costliest(cost func(test) float64, format func(float64) string) (bars []bar) {
	const most = 5
	tests := l.ranked(cost)
	for _, t := range tests[:min(len(tests), most)] {
		bars = append(bars, bar{Name: t.Name, Suite: t.Suite, Value: format(cost(t)), Length: cost(t) / cost(tests[0])})
	}
	return bars
}
