package dashboard

import (
	"fmt"
	"slices"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/report"
	"github.com/org/llm-e2e-action/internal/text"
)

// unknown stands for a figure that a run does not have.
const unknown = "unknown"

// A cost sums the dollars of the runs in which they are known.
type cost struct {
	Dollars float64
	Runs    int
	// Partial is set if one of those runs had calls without a price.
	Partial bool
}

// add counts the cost of run, or of one of its tests, unless it is unknown.
func (c *cost) add(run *history.Run, microdollars *int64) {
	if dollars, known := history.Dollars(microdollars); known {
		c.Dollars, c.Runs = c.Dollars+dollars, c.Runs+1
		c.Partial = c.Partial || run.Spending != nil && run.Spending.Unpriced > 0
	}
}

func (c cost) mean() float64 { return c.Dollars / float64(max(c.Runs, 1)) }

// Mean is the cost of one run, in words.
func (c cost) Mean() string {
	switch {
	case c.Runs == 0:
		return unknown
	case c.Partial:
		return "at least " + text.Dollars(c.mean())
	}
	return text.Dollars(c.mean())
}

// Cost is that of all the run's calls.
func (r run) Cost() (c cost) {
	if r.Spending != nil {
		c.add(&r.Run, r.Spending.Microdollars)
	}
	return c
}

// RecentCost sums the recent runs, but for those that lack a shard.
func (l leg) RecentCost() (c cost) {
	for _, r := range latest(l.Runs, history.RecentRuns) {
		if r.Spending != nil && !r.Partial() {
			c.add(&r.Run, r.Spending.Microdollars)
		}
	}
	return c
}

// HasCost reports whether any run is known to have cost something.
func (l leg) HasCost() bool {
	return slices.ContainsFunc(l.Runs, func(r run) bool { return r.Cost().Dollars > 0 })
}

// CostChart is the dollars of a run, over time. A run whose cost is unknown is not drawn.
func (l leg) CostChart() chart {
	return l.chart(axis{leastStep: 0.0001, format: text.Dollars}, func(r run) point {
		if r.Cost().Runs == 0 {
			return point{}
		}
		return r.total(r.Cost().Dollars)
	})
}

// Costliest lists the tests whose own calls cost most in a run, retries included.
func (l leg) Costliest() []bar {
	return l.highest(func(t test) float64 { return t.cost.mean() }, text.Dollars)
}

// costLine is a paragraph of the summary. It is empty unless the recent runs cost something.
func (l leg) costLine() string {
	c := l.RecentCost()
	if c.Dollars == 0 {
		return ""
	}
	line := fmt.Sprintf("\nModel calls cost %s a run, over %s with a known cost.", c.Mean(), text.Count(c.Runs, "run"))
	if tests := l.Costliest(); len(tests) > 0 {
		line += fmt.Sprintf(" The costliest test is %s, at %s.", report.Cell(tests[0].Name, nameLimit), tests[0].Value)
	}
	return line + "\n"
}
