package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// notices are the sentences that set a run against the default branch and its own earlier runs. The comment and the log
// give the same ones.
func (v view) notices(quote result.Quote) []string {
	all := []string{v.vanishedNotice(), v.earlierNotice(), v.changesNotice(), v.dropNotice(quote)}
	return slices.DeleteFunc(all, func(notice string) bool { return notice == "" })
}

func noticeLines(v view) string {
	if notices := v.notices(asCode(60)); len(notices) > 0 {
		return "\n" + strings.Join(notices, "<br>\n") + "\n"
	}
	return ""
}

func (v view) testsWhere(is func(result.Test) bool) (tests []result.Test) {
	for _, test := range v.Tests {
		if is(test) {
			tests = append(tests, test)
		}
	}
	return tests
}

// vanished lists the tests that usually run and did not. Those that are missing have no status.
func (v view) vanished() (missing, skipped []result.Test) {
	if v.Baseline != nil {
		for _, id := range v.Baseline.Missing {
			missing = append(missing, result.Test{Suite: id.Suite, Name: id.Name})
		}
	}
	return missing, v.testsWhere(func(test result.Test) bool { return test.History != nil && test.History.UsuallyRuns })
}

func (v view) vanishedNotice() string {
	missing, skipped := v.vanished()
	n, how := len(missing)+len(skipped), "missing or skipped"
	switch {
	case n == 0:
		return ""
	case len(skipped) == 0:
		how = "missing"
	case len(missing) == 0:
		how = "skipped"
	}
	if n == 1 {
		return "⚠️ 1 test that usually runs is " + how + "."
	}
	return fmt.Sprintf("⚠️ %d tests that usually run are %s.", n, how)
}

func (v view) earlierNotice() string {
	const mostRuns = 10
	var runs []string
	for _, run := range v.Earlier[max(len(v.Earlier)-mostRuns, 0):] {
		story := fmt.Sprintf("%s %d of %d passed", icon(run.Verdict), run.Passed, run.Executed)
		if run.Regressed > 0 {
			story += fmt.Sprintf(", %d regressed", run.Regressed)
		}
		runs = append(runs, story)
	}
	if len(runs) == 0 {
		return ""
	}
	return fmt.Sprintf("This commit has %s: %s.", text.Count(len(v.Earlier), "earlier run"), strings.Join(runs, "; "))
}

// changedParts leaves out anything in a saved file that is not the name of a part.
func changedParts(test result.Test) (parts []string) {
	for _, part := range result.RequestParts {
		if test.History != nil && slices.Contains(test.History.ChangedParts, part) {
			parts = append(parts, part)
		}
	}
	return parts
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

func (v view) baseBranch(quote result.Quote) string {
	if v.Baseline == nil {
		return "the default branch"
	}
	return cmp.Or(quote(v.Baseline.Branch), "the default branch")
}

// since names the commit where a drop began, or else its day. It starts with a space unless it is empty.
func since(start result.Since, quote result.Quote) string {
	switch {
	case commitHash().MatchString(start.Commit):
		return " since " + quote(start.Commit[:7])
	case start.Recorded.IsZero():
		return ""
	}
	return " since " + start.Recorded.UTC().Format("2 January 2006")
}

func (v view) dropNotice(quote result.Quote) string {
	if base := v.Baseline; base != nil && base.Drop != nil {
		rate := min(max(float64(base.Drop.Retried)/float64(max(base.Drop.Executed, 1)), 0), 1)
		return fmt.Sprintf("The whole suite fails more often on %s too%s: %s of its tests are retried there now.",
			v.baseBranch(quote), since(base.Drop.Since, quote), text.Percent(rate))
	}
	tests := v.testsWhere(func(test result.Test) bool { return test.Found(result.AlsoOnBase) && test.History.Since != nil })
	if len(tests) == 0 {
		return ""
	}
	first := slices.MinFunc(tests, func(a, b result.Test) int { return a.History.Since.Recorded.Compare(b.History.Since.Recorded) })
	which := "The test " + quote(first.Title()) + " fails"
	if len(tests) > 1 {
		which = fmt.Sprintf("%d tests fail", len(tests))
	}
	return fmt.Sprintf("%s more often on %s too%s.", which, v.baseBranch(quote), since(*first.History.Since, quote))
}

// absence says why a test that usually runs did not.
func absence(test result.Test, quote result.Quote) string {
	if len(test.Attempts) == 0 {
		return "missing"
	}
	return labelled("skipped", quote(test.Attempts[len(test.Attempts)-1].Message))
}

func vanishedSection(v view) section {
	const mostInView = 12
	tests := slices.Concat(v.vanished())
	list := each(tests, func(test result.Test, d detail) string {
		return "- " + v.testLabel(test, d) + ": " + absence(test, asCode(d.reason)) + "\n"
	})
	if len(tests) > mostInView {
		return list.folded("👻 The tests that usually run, and did not")
	}
	return list.under("👻 Tests that usually run, and did not")
}

// passRate is a test's passes over all of its attempts.
func passRate(test result.Test) string {
	return fmt.Sprintf("passed %d of %s (%s)", test.Passes(), text.Count(len(test.Attempts), "attempt"),
		text.Percent(float64(test.Passes())/float64(max(len(test.Attempts), 1))))
}

func (v view) newTests() []result.Test {
	tests := v.testsWhere(func(test result.Test) bool { return test.Found(result.NewTest) && test.Samples() > 0 })
	slices.SortStableFunc(tests, func(a, b result.Test) int { return b.Failures() - a.Failures() })
	return tests
}

// newTestsSection is in view if a new test is unsteady.
func newTestsSection(v view) section {
	tests := v.newTests()
	list := each(tests, func(test result.Test, d detail) string {
		return "- " + v.testLabel(test, d) + " " + passRate(test) + "\n"
	})
	if len(tests) > 0 && tests[0].Failures() > 0 {
		return list.under("🆕 New tests")
	}
	return list.folded("🆕 " + text.Count(len(tests), "new test") + " passed every attempt")
}

func (v view) quarantined() []result.Test {
	return v.testsWhere(func(test result.Test) bool { return test.Quarantined })
}

func quarantineSection(v view) section {
	tests := v.quarantined()
	return v.testTable(tests, "Why it failed").folded(fmt.Sprintf("🚧 %d in quarantine", len(tests)))
}
