package dashboard

import (
	"fmt"
	"math"
	"strings"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/report"
	"github.com/org/llm-e2e-action/internal/text"
)

const summaryTests = 5

// Summary is a leg's recent runs as Markdown of under 8 KB, to follow other
// Markdown. It is empty if the leg has no runs.
func Summary(h history.History, legName string) string {
	source := h.Legs[legName]
	if source == nil || len(source.Runs) == 0 {
		return ""
	}
	l := newLeg(legName, source)
	t := l.Recent
	var out strings.Builder
	fmt.Fprintf(&out, "\n#### History: %s\n\n", period(l.RecentRuns))
	if l.RecentRuns > 1 {
		out.WriteString(sparkline(latest(l.Runs, history.RecentRuns)) + "\n\n")
	}
	fmt.Fprintf(&out, "**%s tests run were retried (%s)** · %s passed on attempt 1 · %s never passed · "+
		"%.2f attempts on average\n",
		outOf(t.Retried, t.Executed), text.Percent(t.RetryRate()),
		text.Thousands(t.FirstPasses()), text.Thousands(t.NeverPassed()), t.MeanAttempts())
	out.WriteString(l.costLine())
	tests := l.MostRetried()
	if len(tests) > 0 {
		out.WriteString("\n| Most retried | Retried in | Attempts passed | 95% interval | Trend |\n|---|---|---|---|---|\n")
	}
	for _, test := range tests[:min(len(tests), summaryTests)] {
		fmt.Fprintf(&out, "| %s | %d of %s | %s | %s | %s |\n",
			report.Cell(test.Name, nameLimit), test.Retried, text.Count(test.Executed, "run"),
			outOf(test.Record.Passes, test.Record.Attempts()), interval(test.Record), test.Trend().Label())
	}
	return out.String()
}

// sparkline draws each run's retry rate as a block. Only a run with no retry gets the lowest.
func sparkline(runs []run) string {
	blocks := []rune("▁▂▃▄▅▆▇█")
	highest := 0.0
	for _, r := range runs {
		highest = max(highest, r.Totals.RetryRate())
	}
	line := make([]rune, len(runs))
	for i, r := range runs {
		if line[i] = blocks[0]; highest > 0 {
			line[i] = blocks[int(math.Ceil(r.Totals.RetryRate()/highest*float64(len(blocks)-1)))]
		}
	}
	return fmt.Sprintf("Retry rate, oldest run first: `%s` highest %s, latest %s",
		string(line), text.Percent(highest), text.Percent(runs[len(runs)-1].Totals.RetryRate()))
}
