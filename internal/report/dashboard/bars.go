package dashboard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

const mostBars = 6

// A bar is one line of a bar chart.
type bar struct {
	// Label is our own text. If it is empty, Name is shown, which comes from the user's tests.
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

// Reasons counts the recent attempts that failed or errored, by the check that failed or else by kind.
func (l leg) Reasons() (bars []bar) {
	counts, total := map[string]int{}, 0
	for _, run := range latest(l.source.Runs, history.RecentRuns) {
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
		bars = append(bars, bar{
			Label: "All others", Length: share(rest, total), Value: countAndShare(rest, total), Tone: "other",
		})
	}
	return bars
}

// Slowest lists the tests that take most time in a run, retries included.
func (l leg) Slowest() []bar {
	return l.highest(func(t test) float64 { return t.Seconds / float64(t.Executed) }, text.Seconds)
}

// Hungriest lists the tests that use most tokens in a run, retries included.
func (l leg) Hungriest() []bar {
	return l.highest(func(t test) float64 { return t.Tokens / float64(t.Executed) }, compact)
}

func (l leg) highest(cost func(test) float64, format func(float64) string) (bars []bar) {
	const most = 5
	tests := l.ranked(cost)
	for _, t := range tests[:min(len(tests), most)] {
		bars = append(bars, bar{Name: t.Name, Suite: t.Suite, Value: format(cost(t)), Length: cost(t) / cost(tests[0])})
	}
	return bars
}
