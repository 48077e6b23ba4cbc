package gate

import (
	"slices"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
)

// findVanished names the tests that usually run, and are skipped or missing now.
func (g *Gate) findVanished(run *result.Run) {
	for i := range run.Tests {
		g.weighSkip(&run.Tests[i])
	}
	if run.Shard.Index > 1 || run.ModelCalls == result.Replay {
		return
	}
	var usual []result.TestID
	for _, known := range g.Baseline.Known {
		if known.StillRuns {
			usual = append(usual, known.ID)
		}
	}
	if run.Shard.Count > 0 {
		run.ForMerge.Absent = absent(usual, run.Tests)
	} else {
		run.Baseline.Missing = absent(usual, run.Tests)
	}
}

// absent leaves out the parents of tests too, since Go lists a parent only while it reports something of its own.
func absent(wanted []result.TestID, tests []result.Test) []result.TestID {
	present := make(map[result.TestID]bool, len(tests))
	for _, test := range tests {
		present[test.ID()] = true
		for i, char := range test.Name {
			if char == '/' {
				present[result.TestID{Suite: test.Suite, Name: test.Name[:i]}] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(id result.TestID) bool { return present[id] })
}

// weighSkip has an enforced gate count a skip as the system error that caused it.
func (g *Gate) weighSkip(test *result.Test) {
	known := g.Baseline.Usual(test.ID())
	if test.Status != result.Skipped || test.FailedInQuarantine() || len(test.Attempts) == 0 || !known.MostlyRuns {
		return
	}
	attempt := &test.Attempts[len(test.Attempts)-1]
	kind, isError := classify.Skip(*attempt)
	if isError && g.Mode.Enforced() {
		attempt.Outcome, attempt.Kind, attempt.Rule = result.OutcomeErrored, kind, "skipped_for_error"
		test.Status, test.Stopped = result.Errored, "it usually runs, and skipped itself for a system error"
	} else if isError || known.StillRuns {
		found := g.usual(test.ID())
		found.UsuallyRuns, test.History = true, &found
	}
}
