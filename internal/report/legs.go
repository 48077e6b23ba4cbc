package report

import (
	"fmt"
	"maps"
	"slices"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// legs groups the tests of a merged run by leg. It is empty for a run with one leg.
func (v view) legs() (names []string, tests map[string][]result.Test) {
	if !slices.ContainsFunc(v.Tests, func(test result.Test) bool { return test.Leg != "" }) {
		return nil, nil
	}
	tests = map[string][]result.Test{}
	for _, test := range v.Tests {
		tests[test.Leg] = append(tests[test.Leg], test)
	}
	return slices.Sorted(maps.Keys(tests)), tests
}

// legSections has a table with the few columns that fit on a phone, and a folded one with the others.
func (v view) legSections() (overview, figures section) {
	names, tests := v.legs()
	figure := func(heading string, show func(result.Totals) string) column[string] {
		return column[string]{heading, func(leg string, _ detail) string { return show(result.Count(tests[leg])) }}
	}
	few := []column[string]{
		{"Job", func(leg string, d detail) string {
			return icon(result.Run{Tests: tests[leg]}.Verdict()) + noBreak + name(leg, d)
		}},
		figure("Passed", func(t result.Totals) string { return fmt.Sprintf("%d of %d", t.Passed, t.Executed()) }),
		figure("Retried", func(t result.Totals) string { return text.Percent(t.RetryRate()) }),
	}
	others := []column[string]{
		few[0],
		figure("Passed at once", func(t result.Totals) string { return fmt.Sprint(t.FirstAttemptPasses) }),
		figure("Attempts", func(t result.Totals) string { return fmt.Sprint(t.Attempts) }),
	}
	if v.ModelCalls != "" {
		usage := v.LegUsage()
		spent := usageColumns(v, func(leg string) result.Usage { return usage[leg] })
		few, others = append(few, spent[len(spent)-1]), append(others, spent...)
	}
	return table(names, few...), table(names, others...).folded("📊 Figures of each job")
}

// noBreak keeps a narrow column from wrapping.
const noBreak = "\u00a0"

// sideBySideSection has a row for each test that went wrong in some leg, and a column for each leg.
func sideBySideSection(v view) section {
	const mostColumns = 8
	names, tests := v.legs()
	if len(names) < 2 || len(names) > mostColumns {
		return section{}
	}
	var rows []result.Test
	listed := map[result.TestID]bool{}
	for _, test := range testsOf(v.having(gotWorse, failed, unparsed, broke, passedButWorse, flaky)) {
		if !listed[test.ID()] {
			listed[test.ID()], test.Leg = true, ""
			rows = append(rows, test)
		}
	}
	columns := []column[result.Test]{{"Test", v.testLabel}}
	for _, leg := range names {
		cells := map[result.TestID]string{}
		for _, test := range tests[leg] {
			if listed[test.ID()] {
				cells[test.ID()] = legCell(test)
			}
		}
		cell := func(test result.Test, _ detail) string { return cells[test.ID()] }
		columns = append(columns, column[result.Test]{name(leg, detail{name: 60}), cell})
	}
	return table(rows, columns...).folded("↔️ The tests side by side")
}

func legCell(test result.Test) string {
	switch {
	case test.Status == result.Skipped:
		return "skipped"
	case len(test.Attempts) <= 1:
		return icon(test.Status)
	}
	return icon(test.Status) + noBreak + fmt.Sprintf("%d%sof%[2]s%d", test.Passes(), noBreak, len(test.Attempts))
}
