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

func legsSection(v view) section {
	names, tests := v.legs()
	figure := func(heading string, show func(result.Totals) string) column[string] {
		return column[string]{heading, func(leg string, _ detail) string { return show(result.Count(tests[leg])) }}
	}
	columns := []column[string]{
		{"Leg", func(leg string, d detail) string {
			return icon(result.Run{Tests: tests[leg]}.Verdict()) + " " + name(leg, d)
		}},
		figure("Passed", func(t result.Totals) string { return fmt.Sprintf("%d of %d", t.Passed, t.Executed()) }),
		figure("On attempt 1", func(t result.Totals) string { return fmt.Sprint(t.FirstAttemptPasses) }),
		figure("Retried", func(t result.Totals) string { return fmt.Sprintf("%d (%s)", t.Retried, text.Percent(t.RetryRate())) }),
		figure("Attempts", func(t result.Totals) string { return fmt.Sprint(t.Attempts) }),
	}
	if v.ModelCalls != "" {
		usage := v.LegUsage()
		columns = append(columns, usageColumns(v, func(leg string) result.Usage { return usage[leg] })...)
	}
	return table(names, columns...).under("Legs")
}

// sideBySideSection has a row for each test that went wrong in some leg, and a column for each leg.
func sideBySideSection(v view) section {
	const mostColumns = 8
	names, tests := v.legs()
	if len(names) < 2 || len(names) > mostColumns {
		return section{}
	}
	var rows []result.Test
	listed := map[result.TestID]bool{}
	for _, test := range v.troubled() {
		if !listed[test.ID()] {
			listed[test.ID()], test.Leg = true, ""
			rows = append(rows, test)
		}
	}
	columns := []column[result.Test]{{"Test", v.testCell}}
	for _, leg := range names {
		cells := map[result.TestID]string{}
		for _, test := range tests[leg] {
			if listed[test.ID()] {
				cells[test.ID()] = legCell(test)
			}
		}
		columns = append(columns, column[result.Test]{name(leg, detail{name: 60}), func(test result.Test, _ detail) string { return cells[test.ID()] }})
	}
	return table(rows, columns...).folded("↔️ The legs side by side")
}

func legCell(test result.Test) string {
	switch {
	case test.Status == result.Skipped:
		return "skipped"
	case len(test.Attempts) <= 1:
		return icon(test.Status)
	}
	return icon(test.Status) + noBreak + attemptsCell(test, detail{})
}
