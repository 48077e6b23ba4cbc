package report

import (
	"fmt"
	"io"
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
		return entry
	}
	list(&out, "Failed assertions", v.failed, redTest)
	list(&out, "System errors", v.errored, redTest)
	list(&out, "Problems", v.Problems, func(problem result.Problem) string {
		return labelled(problem.Title(), text.Line(problem.Message, terminalReasonBytes))
	})
	list(&out, "Closed gates", v.ClosedGates, func(gate result.ClosedGate) string {
		return labelled(text.Line(gate.Name, nameBytes), text.Line(gate.Message, terminalReasonBytes))
	})
	list(&out, "Warnings", v.Warnings, func(warning string) string { return text.Line(warning, 2*terminalReasonBytes) })
	list(&out, "Checks that warned", v.checkWarnings(), func(warning checkWarning) string {
		return v.title(warning.test) + ": " + labelled(text.Line(warning.check.Name, nameBytes), text.Line(warning.check.Reason, terminalReasonBytes))
	})
	fmt.Fprintf(&out, "\n%s: %s\n%s.%s\n", strings.ToUpper(string(v.Verdict())), v.counts(), v.retryRate(), v.retryCost())
	if passes := v.passesByAttempt(""); passes != "" {
		out.WriteString(passes + "\n")
	}
	for _, figures := range v.usage() {
		out.WriteString(figures + "\n")
	}
	// A log that cannot be written has nowhere to say so, and changes no verdict.
	_, _ = io.WriteString(w, out.String())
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
