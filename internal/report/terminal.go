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
	list(&out, "Why the run is red", v.redFindings(), v.terminalEntry)
	list(&out, "Problems outside the tests", alikeProblems(v.Problems), func(alike []result.Problem) string {
		return labelled(problemTitle(alike), text.Line(alike[0].Message, terminalReasonBytes))
	})
	list(&out, "Limits", v.ClosedGates, func(gate result.ClosedGate) string { return gate.Title() + ". " + gateMessage(gate) })
	// The live log has told of each retry, but not of what the model said.
	retried := slices.DeleteFunc(v.having(flaky), func(f finding) bool { return !madeCalls(f.tests[0]) })
	list(&out, "Worth a look", slices.Concat(v.caveats(), v.having(inQuarantine), retried), v.terminalEntry)
	withPasses := func(test result.Test) string { return v.title(test) + " " + passes(test) }
	list(&out, "New tests", v.steadyNewTests(), withPasses)
	list(&out, "In quarantine", v.passedInQuarantine(), withPasses)
	list(&out, "Warnings", v.Warnings, func(warning string) string { return text.Line(warning, 2*terminalReasonBytes) })
	list(&out, "Checks that warned", v.checkWarnings(), func(warning checkWarning) string {
		who := unowned
		if warning.test != nil {
			who = v.title(*warning.test)
		}
		return who + ": " + labelled(text.Line(warning.check.Name, nameBytes),
			text.Line(warning.check.Reason, terminalReasonBytes))
	})
	v.listSpending(&out)
	fmt.Fprintf(&out, "\n%s%s: %s\n", strings.ToUpper(string(v.Verdict())), v.replayMark(), v.counts())
	fmt.Fprintf(&out, "%s%s.%s\n", v.retryRate(), v.usualRetryRate(asLine(nameBytes)), v.retryCost())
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

func (v view) terminalEntry(f finding) string {
	quote := asLine(terminalReasonBytes)
	lines := []string{v.lead(f)}
	if reason := f.reason(quote); reason != "" {
		lines = append(lines, "Why: "+reason)
	}
	lines = present(append(lines, f.advice(quote), v.memberLine(f))...)
	if f.fate == skipped {
		return strings.Join(lines, "\n      ")
	}
	return strings.Join(lines, "\n      ") + v.terminalCalls(f.tests[0])
}

// lead is the first line of a finding, in plain text.
func (v view) lead(f finding) string { return v.heading(f) + "." + v.evidence(f, asLine(nameBytes)) }

func (v view) heading(f finding) string {
	if len(f.tests) > 1 {
		return text.Count(len(f.tests), "test") + " " + f.verb()
	}
	return v.title(f.tests[0]) + " " + f.verb()
}

// memberLine names the first tests of a finding that has several.
func (v view) memberLine(f finding) string {
	const most = 10
	if len(f.tests) == 1 {
		return ""
	}
	var titles []string
	for _, test := range f.tests[:min(len(f.tests), most)] {
		titles = append(titles, v.title(test))
	}
	if more := len(f.tests) - most; more > 0 {
		titles = append(titles, fmt.Sprintf("and %d more", more))
	}
	return "Tests: " + strings.Join(titles, ", ")
}

func problemTitle(alike []result.Problem) string {
	if len(alike) > 1 {
		return alike[0].Title() + " and " + text.Count(len(alike)-1, "other place")
	}
	return alike[0].Title()
}

func gateMessage(gate result.ClosedGate) string {
	return labelled(text.Line(gate.Name, nameBytes), text.Line(gate.Message, 2*terminalReasonBytes))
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
