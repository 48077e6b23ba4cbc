package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// usualRetryRate continues the sentence on the retry rate, if there is a history.
func (v view) usualRetryRate() string {
	base := v.Baseline
	if base == nil || base.Executed <= 0 || base.Retried < 0 || base.Retried > base.Executed {
		return ""
	}
	return fmt.Sprintf(", against %s on %s over %s", text.Percent(float64(base.Retried)/float64(base.Executed)),
		v.baseBranch(asCode(60)), text.Count(base.Runs, "run"))
}

func missingRunsLine(v view) string {
	if v.Baseline == nil || v.Baseline.MissingRuns <= 0 {
		return ""
	}
	return fmt.Sprintf("\nThe history needs %s, or one with `min-samples: 30`, before it can tell a flaky test from a regression.\n",
		text.Count(v.Baseline.MissingRuns, "more run"))
}

var diagnosisLabels = map[result.Diagnosis]string{
	result.KnownFlaky:   "known flaky",
	result.NewTest:      "new test",
	result.Regressed:    "**regressed**",
	result.AlsoOnBase:   "fails on the default branch too",
	result.Inconclusive: "inconclusive",
}

func hasDiagnosis(test result.Test) bool {
	return test.History != nil && diagnosisLabels[test.History.Diagnosis] != ""
}

func (v view) historyCell(test result.Test, _ detail) string {
	if !hasDiagnosis(test) {
		return ""
	}
	past := test.History
	cell := diagnosisLabels[past.Diagnosis]
	if past.Attempts > 0 && past.Passes >= 0 && past.Passes <= past.Attempts {
		cell += fmt.Sprintf("<br><sub>usually passes %d of %s (%s)</sub>", past.Passes, text.Count(past.Attempts, "attempt"),
			text.Percent(float64(past.Passes)/float64(past.Attempts)))
	}
	if past.Since != nil && past.BaseAttempts > 0 {
		cell += fmt.Sprintf("<br><sub>%d of %d on %s%s</sub>", past.BasePasses, past.BaseAttempts, v.baseBranch(asCode(60)),
			since(*past.Since, asCode(60)))
	}
	if parts := changedParts(test); len(parts) > 0 {
		cell += "<br><sub>its " + strings.Join(parts, " and ") + " changed</sub>"
	}
	if past.MissingRuns > 0 && past.Diagnosis != result.NewTest {
		cell += "<br><sub>needs " + text.Count(past.MissingRuns, "more run") + "</sub>"
	}
	return cell
}

// passedButRegressedSection keeps what regression-gate: warn found out of the folds.
func passedButRegressedSection(v view) section {
	tests := slices.DeleteFunc(slices.Clone(v.Tests), func(test result.Test) bool {
		return test.Status.Red() || !test.Found(result.Regressed)
	})
	return v.testTable(tests, "Why it failed").under("📉 Passed, but regressed")
}

func suiteRegressedLine(v view) string {
	if v.Baseline == nil || !v.Baseline.SuiteRegressed || len(v.ClosedGates) > 0 {
		return ""
	}
	return "\n> [!WARNING]\n> The suite as a whole passes less often than its history allows.\n"
}

func slowerSection(v view) section {
	tests := slices.DeleteFunc(slices.Clone(v.Tests), func(test result.Test) bool { return test.History == nil || !test.History.Slower })
	return table(tests,
		column[result.Test]{"Test", v.testCell},
		column[result.Test]{"An attempt now", func(test result.Test, _ detail) string { return text.Seconds(test.History.Seconds) }},
		column[result.Test]{"Usually", func(test result.Test, _ detail) string { return text.Seconds(test.History.UsualSeconds) }},
	).folded(fmt.Sprintf("🐢 %s became much slower", text.Count(len(tests), "test")))
}
