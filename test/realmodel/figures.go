package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
)

// within is the run as it would have been with so many plain attempts. Reading
// all settings off the same answers keeps luck out of the comparison.
func within(run result.Run, attempts int) (tests []result.Test) {
	for _, test := range run.Tests {
		test.Status = result.Failed
		if on := test.PassedOn(); on > 0 && on <= attempts {
			test.Status, test.Attempts = result.Passed, test.Attempts[:on]
		}
		test.Attempts = test.Attempts[:min(len(test.Attempts), attempts)]
		tests = append(tests, test)
	}
	return tests
}

func printFigures(setting string, runs []result.Run) {
	fmt.Printf("\n%s\n", setting)
	row := func(label string, view func(result.Run) result.Run) {
		var tests []result.Test
		green, seconds := 0, 0.0
		for _, run := range runs {
			seen := view(run)
			if tests = append(tests, seen.Tests...); seen.Verdict() == result.Passed {
				green++
			}
		}
		for _, test := range tests {
			seconds += test.Seconds()
		}
		totals, n := result.Count(tests), float64(len(runs))
		fmt.Printf("  %-15s %d of %d tests passed (%.0f%%), %d of %d runs green; a run has %.1f calls and %.1f s in tests\n", label,
			totals.Passed, totals.Executed(), 100*float64(totals.Passed)/float64(totals.Executed()), green, len(runs), float64(totals.Attempts)/n, seconds/n)
	}
	row("one attempt", func(run result.Run) result.Run { return result.Run{Tests: within(run, 1)} })
	row("three attempts", func(run result.Run) result.Run { return result.Run{Tests: within(run, 3)} })
	row("as it ran", func(run result.Run) result.Run { return run })

	named, missed := 0, 0
	for _, run := range runs {
		regressed := func(test result.Test) bool { return test.Found(result.Regressed) }
		if slices.ContainsFunc(run.Tests, regressed) || run.Baseline.SuiteRegressed {
			named++
			if (result.Run{Tests: within(run, 3)}).Verdict() == result.Passed {
				missed++
			}
		}
	}
	fmt.Printf("  a regression was named in %d runs; three attempts would have passed %d of those\n", named, missed)

	records := map[string]history.Counts{}
	for _, run := range runs {
		for _, test := range run.Tests {
			records[test.Name] = records[test.Name].Plus(history.Count(test.Attempts))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(records)) {
		fmt.Printf("    %s passed %d of %d attempts\n", name, records[name].Passes, records[name].Attempts())
	}
}

func printOutage(setting string, run result.Run) {
	afterError, kinds := 0, map[result.Kind]int{}
	for _, test := range run.Tests {
		if i := slices.IndexFunc(test.Attempts, func(a result.Attempt) bool { return a.Outcome == result.OutcomeErrored }); i >= 0 {
			afterError += len(test.Attempts) - i - 1
			kinds[test.Attempts[i].Kind]++
		}
	}
	totals := result.Count(run.Tests)
	fmt.Printf("\n%s, the server killed in mid-run\n  verdict %s; %d passed, %d failed, %d errored %v; %d attempts, %d after a system error\n",
		setting, run.Verdict(), totals.Passed, totals.Failed, totals.Errored, kinds, totals.Attempts, afterError)
}
