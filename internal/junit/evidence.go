package junit

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// evidence is an attempt's heading, then its place, failed checks, answers, model calls and output.
func evidence(index int, attempt result.Attempt, d callDetail) string {
	var lines strings.Builder
	lines.WriteString(heading(index, attempt))
	if attempt.File != "" && attempt.Line > 0 {
		fmt.Fprintf(&lines, "\n    at %s:%d", text.OneLine(attempt.File), attempt.Line)
	}
	for _, check := range attempt.Checks {
		if !check.Passed && check.Required {
			lines.WriteString("\n    failed check " + describeCheck(check))
		}
	}
	for _, answer := range attempt.Answers {
		lines.WriteString("\n    answer:" + cmp.Or(strings.ReplaceAll(indented(answer), "\n", "\n    "), " (empty)"))
	}
	return lines.String() + d.account(attempt) + indented(attempt.Output)
}

func heading(index int, attempt result.Attempt) string {
	what := reason(attempt)
	switch attempt.Outcome {
	case result.OutcomePassed:
		what = "passed"
	case result.OutcomeSkipped:
		what = strings.TrimSuffix("skipped: "+text.OneLine(attempt.Message), ": ")
	}
	if attempt.Sample {
		return fmt.Sprintf("attempt %d (extra sample): %s", index+1, what)
	}
	return fmt.Sprintf("attempt %d: %s", index+1, what)
}

func reason(attempt result.Attempt) string {
	return cmp.Or(text.OneLine(attempt.Message), attempt.Kind.Label())
}

func describeCheck(check result.Check) string {
	if check.Reason == "" {
		return text.OneLine(check.Name)
	}
	return text.OneLine(check.Name) + ": " + text.OneLine(check.Reason)
}

// indented sets output off on lines of its own, where it cannot pass for a heading.
func indented(output string) string {
	output = strings.Trim(text.Clean(output), "\n")
	if output == "" {
		return ""
	}
	return strings.ReplaceAll("\n"+output, "\n", "\n    ")
}
