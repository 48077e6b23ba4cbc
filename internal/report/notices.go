package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// notices are the sentences that set a run against the default branch and its own earlier runs. The comment and the log
// give the same ones.
func (v view) notices(quote result.Quote) []string {
	all := []string{v.vanishedNotice(quote), v.changesNotice(), v.dropNotice(quote), v.earlierNotice()}
	return slices.DeleteFunc(all, func(notice string) bool { return notice == "" })
}

func (v view) testsWhere(is func(result.Test) bool) (tests []result.Test) {
	for _, test := range v.Tests {
		if is(test) {
			tests = append(tests, test)
		}
	}
	return tests
}

func (v view) vanishedNotice(quote result.Quote) string {
	absent, passedOver := len(testsOf(v.having(missing))), len(v.testsWhere(usuallyRuns))
	n, how := absent+passedOver, "missing or skipped"
	switch {
	case n == 0 && v.manySkipped() && v.totals.Executed() > 0:
		return fmt.Sprintf("Only %d of %s ran.",
			v.totals.Executed()+v.totals.FailedInQuarantine, text.Count(v.totals.Tests, "test"))
	case n == 0:
		return ""
	case passedOver == 0:
		how = "missing"
	case absent == 0:
		how = "skipped"
	}
	if n == 1 {
		return fmt.Sprintf("1 test that usually runs on %s is %s here.", v.baseBranch(quote), how)
	}
	return fmt.Sprintf("%d tests that usually run on %s are %s here.", n, v.baseBranch(quote), how)
}

func (v view) earlierNotice() string {
	const mostRuns = 10
	var runs []string
	for _, run := range v.Earlier[max(len(v.Earlier)-mostRuns, 0):] {
		story := fmt.Sprintf("%s %d of %d passed", icon(run.Verdict), run.Passed, run.Executed)
		if run.Regressed > 0 {
			story += fmt.Sprintf(", %d got worse", run.Regressed)
		}
		runs = append(runs, story)
	}
	if len(runs) == 0 {
		return ""
	}
	return fmt.Sprintf("This commit has %s: %s.", text.Count(len(v.Earlier), "earlier run"), strings.Join(runs, "; "))
}

func (v view) changesNotice() string {
	counts := map[string]int{}
	for _, test := range v.Tests {
		for _, part := range changedParts(test) {
			counts[part]++
		}
	}
	var changes []string
	for _, part := range result.RequestParts {
		if counts[part] > 0 {
			changes = append(changes, fmt.Sprintf("the %s of %s", part, text.Count(counts[part], "test")))
		}
	}
	if len(changes) == 0 {
		return ""
	}
	return "This commit changes " + strings.Join(changes, " and ") + "."
}

func (v view) dropNotice(quote result.Quote) string {
	base := v.Baseline
	if base == nil || base.Drop == nil {
		return ""
	}
	rate := min(max(float64(base.Drop.Retried)/float64(max(base.Drop.Executed, 1)), 0), 1)
	return fmt.Sprintf("The whole suite fails more often on %s too%s: %s of its tests are retried there now.",
		v.baseBranch(quote), since(base.Drop.Since, quote), text.Percent(rate))
}

// historyNotice says what the run was compared with, if anything.
func (v view) historyNotice(quote result.Quote) string {
	switch {
	case v.Baseline == nil:
		return ""
	case v.Baseline.MissingRuns > 0:
		return fmt.Sprintf("The history needs %s, or one with %s, before it can tell a flaky test from a regression.",
			text.Count(v.Baseline.MissingRuns, "more run"), quote("min-samples: 30"))
	}
	return fmt.Sprintf("Compared with %s of %s.", text.Count(v.Baseline.Runs, "run"), v.baseBranch(quote))
}
