package report_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/report"
	"github.com/org/llm-e2e-action/internal/report/reporttest"
	"github.com/org/llm-e2e-action/internal/result"
)

func TestHistoryGolden(t *testing.T) {
	run := reporttest.Red()
	run.Baseline = &result.Baseline{Branch: "main", Runs: 30, Retried: 21, Executed: 210}
	findings := []result.Diagnosis{result.Regressed, result.NewTest, result.KnownFlaky, result.Inconclusive}
	for i, test := range run.Tests {
		if test.Failures() > 0 && test.Status != result.Errored {
			run.Tests[i].History, findings = &result.Comparison{Diagnosis: findings[0], Passes: 30, Attempts: 34, Runs: 30}, findings[1:]
		}
	}
	run.Tests[0].History = &result.Comparison{Slower: true, Seconds: 9, UsualSeconds: 2}
	reporttest.Golden(t, "history.md", report.Markdown(run, report.Page{}))
}

func TestLegsGolden(t *testing.T) {
	small, large := reporttest.Red(), reporttest.Green()
	for i := range small.Tests {
		small.Tests[i].Leg = "e2e (model=small)"
	}
	for i := range large.Tests {
		large.Tests[i].Leg = "e2e (model=large)"
	}
	reporttest.Golden(t, "legs.md", report.Markdown(result.Run{Tests: slices.Concat(small.Tests, large.Tests)}, report.Page{}))
}

func TestHostileLegsAndHistoryStayText(t *testing.T) {
	for seed := range uint64(100) {
		run, random := reporttest.Hostile(seed), rand.New(rand.NewPCG(seed, 1))
		hostile := []string{run.Command, run.Directory, ""}
		run.Baseline = &result.Baseline{Branch: run.Command, Runs: 3, MissingRuns: 7, Retried: random.IntN(9) - 2, Executed: 5, SuiteRegressed: true}
		for i := range run.Tests {
			run.Tests[i].Leg = hostile[random.IntN(3)]
			run.Tests[i].History = &result.Comparison{
				Diagnosis: []result.Diagnosis{result.Regressed, result.Diagnosis(run.Command)}[random.IntN(2)],
				Passes:    random.IntN(9) - 2, Attempts: 4, Slower: true, Seconds: random.NormFloat64(),
			}
		}
		markdown := report.Markdown(run, report.Page{})
		if inspect(t, markdown)["h3"] != 1 || !strings.Contains(markdown, "needs 7 more runs") {
			t.Fatalf("seed %d:\n%s", seed, markdown)
		}
	}
}
