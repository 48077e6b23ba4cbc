package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

const (
	// terminalEntries bounds each list, so that the verdict is not lost below them.
	terminalEntries     = 50
	terminalReasonBytes = 400
)

// Terminal writes the closing block of the log: what went wrong, then the verdict, which thus stays on the screen.
// Untrusted text never starts a line, but workflow commands within one are left for w to defuse.
func Terminal(w io.Writer, run result.Run) {
	v := newView(run)
	var out strings.Builder
	redTest := func(test result.Test) string {
		entry := fmt.Sprintf("%s, %s\n      %s", v.title(test), story(test), "why: "+reason(cause(test), terminalReasonBytes))
		if test.Stopped != "" && !stoppedExplains(test) {
			entry += "\n      no more attempts: " + text.Line(test.Stopped, terminalReasonBytes)
		}
		return entry + v.terminalCalls(test)
	}
	list(&out, "Failed assertions", v.failed, redTest)
	list(&out, "System errors", v.errored, redTest)
	withCalls := slices.DeleteFunc(slices.Clone(v.flaky), func(test result.Test) bool { return !madeCalls(test) })
	list(&out, "Passed after a retry", withCalls, func(test result.Test) string {
		return v.title(test) + ", " + story(test) + v.terminalCalls(test)
	})
	list(&out, "Tests that usually run, and did not", slices.Concat(v.vanished()), func(test result.Test) string {
		return v.title(test) + ": " + absence(test, asLine(terminalReasonBytes))
	})
	withPassRate := func(test result.Test) string { return v.title(test) + " " + passRate(test) }
	list(&out, "New tests", v.newTests(), withPassRate)
	list(&out, "In quarantine", v.quarantined(), withPassRate)
	list(&out, "Problems", v.Problems, func(problem result.Problem) string {
		return labelled(problem.Title(), text.Line(problem.Message, terminalReasonBytes))
	})
	list(&out, "Closed gates", v.ClosedGates, func(gate result.ClosedGate) string {
		return labelled(text.Line(gate.Name, nameBytes), text.Line(gate.Message, terminalReasonBytes))
	})
	list(&out, "Warnings", v.Warnings, func(warning string) string { return text.Line(warning, 2*terminalReasonBytes) })
	list(&out, "Checks that warned", v.checkWarnings(), func(warning checkWarning) string {
		who := unowned
		if warning.test != nil {
			who = v.title(*warning.test)
		}
		return who + ": " + labelled(text.Line(warning.check.Name, nameBytes), text.Line(warning.check.Reason, terminalReasonBytes))
	})
	v.listSpending(&out)
	fmt.Fprintf(&out, "\n%s%s: %s\n", strings.ToUpper(string(v.Verdict())), v.replayMark(), v.counts())
	fmt.Fprintf(&out, "%s.%s\n", v.retryRate(), v.retryCost())
	for _, notice := range v.notices(asLine(nameBytes)) {
		out.WriteString(notice + "\n")
	}
	if v.ModelCalls != "" {
		out.WriteString(v.Spending(asLine(modelBytes)) + "\n")
	}
	if passes := v.passesByAttempt(""); passes != "" {
		out.WriteString(passes + "\n")
	}
	for _, figures := range v.usage() {
		out.WriteString(figures + "\n")
	}
	// A log that cannot be written has nowhere to say so, and changes no verdict.
	_, _ = io.WriteString(w, out.String())
}

// terminalCalls tells of the calls of a test's last few attempts, on lines that each start with a line break.
func (v view) terminalCalls(test result.Test) (lines string) {
	const mostAttempts, quoteBytes = 3, 160
	for i := max(0, len(test.Attempts)-mostAttempts); i < len(test.Attempts); i++ {
		if attempt := test.Attempts[i]; len(attempt.Calls) > 0 {
			figures := cmp.Or(attempt.Usage().Figures(v.ModelCalls), "no call that counts for this test")
			heading := fmt.Sprintf("attempt %d: %s", i+1, figures)
			lines += "\n      " + strings.Join(append([]string{heading}, v.briefCalls(attempt, quoteBytes)...), "\n        ")
		}
	}
	return lines
}

// listSpending gives the figures of the costliest tests and of each leg.
func (v view) listSpending(out *strings.Builder) {
	if v.ModelCalls == "" {
		return
	}
	const mostTests = 5
	spenders, heading := v.spenders(), "Model calls by test"
	if len(spenders) > mostTests {
		spenders, heading = spenders[:mostTests], fmt.Sprintf("The %d tests that used most", mostTests)
	}
	list(out, heading, spenders, func(s spender) string { return v.title(s.test) + ": " + s.usage.Figures(v.ModelCalls) })
	legs := v.LegUsage()
	list(out, "Model calls by leg", slices.Sorted(maps.Keys(legs)), func(leg string) string {
		return text.Line(leg, nameBytes) + ": " + cmp.Or(legs[leg].Figures(v.ModelCalls), "none seen")
	})
}

func list[T any](out *strings.Builder, heading string, items []T, entry func(T) string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s:\n", heading)
	for _, item := range items[:min(len(items), terminalEntries)] {
		fmt.Fprintf(out, "  - %s\n", entry(item))
	}
	if more := len(items) - terminalEntries; more > 0 {
		fmt.Fprintf(out, "  and %d more in result.json\n", more)
	}
}
