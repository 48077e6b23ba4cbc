package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// This file words a finding. The comment, the log and the annotations all use it, and differ only in how they quote.

var fates = [...]struct{ icon, one, many string }{
	gotWorse:       {"❌", "got worse", "got worse"},
	failed:         {"❌", "failed", "failed"},
	unparsed:       {"❌", "got an answer that would not parse", "got answers that would not parse"},
	broke:          {"⚠️", "hit a system error", "hit the same system error"},
	notRun:         {"⏹️", "did not run", "did not run"},
	passedButWorse: {"📉", "passed, but got worse", "passed, but got worse"},
	missing:        {"👻", "is missing", "are missing"},
	skipped:        {"⏭️", "was skipped", "were skipped"},
	newAndUnsteady: {"🆕", "is new, and unsteady", "are new, and unsteady"},
	inQuarantine:   {"🚧", "failed, but is in quarantine", "failed, but are in quarantine"},
	flaky:          {"🔁", "passed after a retry", "passed after a retry"},
}

// verb says what became of the finding's tests.
func (f finding) verb() string {
	switch test := f.tests[0]; {
	case len(f.tests) > 1:
		return fates[f.fate].many
	case f.fate == flaky && test.PassedOn() > 1:
		return fmt.Sprintf("passed on attempt %d", test.PassedOn())
	case f.fate == failed && test.Failures() > 1 && test.Failures() == len(test.Attempts):
		return fmt.Sprintf("failed all %d attempts", len(test.Attempts))
	}
	return fates[f.fate].one
}

// evidence follows the verb and its full stop: how often the tests passed here and on the default branch, and what this
// commit changes for them. Each sentence has a space before it.
func (v view) evidence(f finding, quote result.Quote) string {
	test, base := f.tests[0], v.baseBranch(quote)
	if f.fate != passedButWorse && cause(test).Outcome != result.OutcomeFailed {
		return ""
	}
	if len(f.tests) > 1 {
		return v.sharedEvidence(f, quote)
	}
	var sentences []string
	say := func(format string, args ...any) { sentences = append(sentences, " "+fmt.Sprintf(format, args...)+".") }
	usual, past := usualRate(test), test.History
	switch {
	case test.Found(result.Regressed) && usual != "":
		say("It %s, against %s on %s", passes(test), usual, base)
		usual = ""
	case f.fate == newAndUnsteady, f.fate == inQuarantine, f.fate == failed && test.Passes() > 0, test.Found(result.Regressed):
		say("It %s", passes(test))
	}
	switch {
	case past != nil && past.Since != nil && past.BaseAttempts > 0:
		before := ""
		if usual != "" {
			before = ", against " + usual + " before"
		}
		say("It fails on %s too: %d of %d attempts passed there%s%s", base, past.BasePasses, past.BaseAttempts,
			since(*past.Since, quote), before)
	case test.Found(result.NewTest) && f.fate != newAndUnsteady:
		say("It is a new test")
	case usual != "" && past.MissingRuns > 0:
		say("On %s it passes %s of the time, in only %s so far", base, usual, text.Count(past.Runs, "run"))
	case usual != "":
		say("On %s it passes %s of the time", base, usual)
	}
	if parts := changedParts(test); len(parts) > 0 {
		say("Its %s changed", strings.Join(parts, " and "))
	} else if test.Found(result.Regressed) && past.Request == result.Unchanged {
		say("Its first request to the model has not changed")
	}
	if earlier := test.Earlier; earlier.Failures > 0 {
		say("In earlier runs of this commit it passed %d of %s", earlier.Passes,
			text.Count(earlier.Passes+earlier.Failures, "attempt"))
	}
	return strings.Join(sentences, "")
}

func (v view) sharedEvidence(f finding, quote result.Quote) string {
	switch test := f.tests[0]; {
	case test.Found(result.AlsoOnBase):
		return " They fail on " + v.baseBranch(quote) + " too" + since(*cmp.Or(test.History.Since, &result.Since{}), quote) + "."
	case test.Found(result.KnownFlaky):
		return " They are unsteady on " + v.baseBranch(quote) + " too."
	case test.Found(result.NewTest) && f.fate != newAndUnsteady:
		return " They are new tests."
	}
	return ""
}

func passes(test result.Test) string {
	return fmt.Sprintf("passed %d of %s", test.Passes(), text.Count(len(test.Attempts), "attempt"))
}

// usualRate is the test's pass rate in its history, or empty if it has none.
func usualRate(test result.Test) string {
	if past := test.History; past != nil && past.Attempts > 0 && past.Passes >= 0 && past.Passes <= past.Attempts {
		return text.Percent(float64(past.Passes) / float64(past.Attempts))
	}
	return ""
}

// reason is why the finding's tests ended so, or empty if that is not known.
func (f finding) reason(quote result.Quote) string {
	why := cause(f.tests[0])
	if len(f.tests) > 1 {
		why.Message, _, _ = strings.Cut(why.Message, result.ThenFailed)
	}
	switch {
	case f.fate == missing, why.Outcome == result.OutcomePassed:
		return ""
	case f.fate == skipped, f.fate == notRun:
		return cmp.Or(quote(why.Message), "No reason was given.")
	}
	return why.Reason(quote)
}

// advice says why there was no further attempt, and what to set for one. It is empty if the finding says it all.
func (f finding) advice(prose result.Quote) string {
	test := f.tests[0]
	stopped := strings.TrimSuffix(prose(test.Stopped), ".")
	switch {
	case stopped == "", !f.fate.red(), test.Failures() == 0,
		test.Status == result.Failed && test.Samples() > 0, f.fate == gotWorse:
		return ""
	case len(test.Attempts) == 1:
		return "Not retried: " + stopped + "."
	}
	return "Not retried again: " + stopped + "."
}

// variety says whether a test's other attempts failed for the same reason. One that never changes points at the code,
// and one that does at the model.
func variety(test result.Test) string {
	why, same := cause(test).Message, 0
	for _, attempt := range test.Attempts {
		if attempt.Broke() && attempt.Message == why {
			same++
		}
	}
	if others := test.Failures() - same; others > 0 {
		return text.Count(others, "other attempt") + " failed differently."
	}
	return ""
}

// changedParts leaves out anything in a saved file that is not the name of a part.
func changedParts(test result.Test) []string {
	return slices.DeleteFunc(slices.Clone(result.RequestParts[:]), func(part string) bool {
		return test.History == nil || !slices.Contains(test.History.ChangedParts, part)
	})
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

func labelled(label, message string) string {
	if message == "" {
		return label
	}
	return label + ": " + message
}
