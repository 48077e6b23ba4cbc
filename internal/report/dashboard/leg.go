package dashboard

import (
	"cmp"
	"slices"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
)

// A leg holds the figures of one matrix leg's history, for the page and the summary.
type leg struct {
	Name string
	// Runs has every run, oldest first. Recent sums the last RecentRuns of them,
	// which are those that the comment compares with.
	Runs       []run
	Recent     tally
	RecentRuns int

	// watched is set if any run watched its model calls. A run without tokens then had some that nobody counted.
	watched bool
	source  *history.Leg
	tests   []test
}

type run struct {
	history.Run
	Totals tally
}

// A test is one that executed in the recent runs, with their tally.
type test struct {
	result.TestID
	tally
	column int
	runs   []history.Run
}

func newLeg(name string, source *history.Leg) leg {
	recent := latest(source.Runs, history.RecentRuns)
	l := leg{Name: name, Recent: ofRuns(recent), RecentRuns: len(recent), source: source}
	for i := range source.Runs {
		l.watched = l.watched || source.Runs[i].Spending != nil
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

// Tokens is a run's tokens, for the table.
func (l leg) Tokens(r run) string {
	switch {
	case l.watched && r.Totals.Tokens == 0:
		return unknown
	case r.Spending != nil && r.Spending.Uncounted > 0:
		return "at least " + compact(r.Totals.Tokens)
	}
	return compact(r.Totals.Tokens)
}

// MostRetried returns every test that was retried lately, worst first.
func (l leg) MostRetried() []test {
	return l.ranked(func(t test) float64 { return float64(t.Retried) })
}

// ranked returns the tests whose score is above zero, highest first.
func (l leg) ranked(score func(test) float64) []test {
	tests := slices.DeleteFunc(slices.Clone(l.tests), func(t test) bool { return score(t) <= 0 })
	slices.SortFunc(tests, func(a, b test) int {
		return cmp.Or(cmp.Compare(score(b), score(a)), cmp.Compare(a.Record.Rate(), b.Record.Rate()),
			cmp.Compare(a.Name, b.Name), a.column-b.column)
	})
	return tests
}
