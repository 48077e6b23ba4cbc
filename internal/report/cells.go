package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

func (v view) testTable(tests []result.Test, whyHeading string) section {
	columns := []column[result.Test]{{"Test", v.testCell}, {"Attempts", attemptsCell}, {whyHeading, v.whyCell}}
	if slices.ContainsFunc(tests, hasDiagnosis) {
		columns = append(columns, column[result.Test]{"History", v.historyCell})
	}
	return table(tests, columns...)
}

func (v view) testCell(test result.Test, d detail) string {
	if place := v.place(test, d); place != "" {
		return name(test.Name, d) + "<br><sub>" + place + "</sub>"
	}
	return name(test.Name, d)
}

// testLabel is [view.testCell] for a line of text.
func (v view) testLabel(test result.Test, d detail) string {
	if place := v.place(test, d); place != "" {
		return name(test.Name, d) + " in " + place
	}
	return name(test.Name, d)
}

// place is as much of a test's suite and leg as it takes to tell it from the others.
func (v view) place(test result.Test, d detail) string {
	if !v.severalSuites {
		test.Suite = ""
	}
	return strings.TrimSpace(code(test.Suite, d.name) + " " + code(test.Leg, d.name))
}

func name(s string, d detail) string { return cmp.Or(code(s, d.name), "(no name)") }

// noBreak keeps a narrow column from wrapping.
const noBreak = "\u00a0"

func attemptsCell(test result.Test, _ detail) string {
	const mostMarks = 8
	if n := len(test.Attempts); n <= 1 || n > mostMarks {
		return strings.Replace(story(test), " ", noBreak, 1)
	}
	marks := make([]string, len(test.Attempts))
	for i, attempt := range test.Attempts {
		if marks[i] = mark(attempt); attempt.Sample {
			marks[i] = "(" + marks[i] + ")"
		}
	}
	return strings.Join(marks, noBreak)
}

func mark(attempt result.Attempt) string {
	switch attempt.Outcome {
	case result.OutcomePassed:
		return "✓"
	case result.OutcomeFailed:
		return "✗"
	case result.OutcomeSkipped:
		return "–"
	}
	return "⚠"
}

// whyCell gives one reason, and says whether the other attempts had the same:
// a reason that never changes points at the code, and one that does at the model.
func (v view) whyCell(test result.Test, d detail) string {
	if !test.Status.Red() && test.Failures() == 0 {
		return "It did not fail in this run."
	}
	why := cause(test)
	cell, stopped := reasonMarkdown(why, d), prose(test.Stopped, d.reason)
	if stoppedExplains(test) {
		cell, stopped = prose(test.Stopped, 2*d.reason), ""
	}
	unchanged := "The same on every attempt."
	if said := v.said(why, asCode(d.reason)); said != "" {
		cell, unchanged = cell+"<br>"+said, "The same reason on every attempt."
	}
	broken, same := test.Failures(), 0
	for _, attempt := range test.Attempts {
		if attempt.Broke() && attempt.Message == why.Message {
			same++
		}
	}
	var notes []string
	switch {
	case same > 1 && same == len(test.Attempts):
		notes = append(notes, unchanged)
	case broken > same:
		notes = append(notes, text.Count(broken-same, "other attempt")+" failed differently.")
	}
	if n := test.Samples(); n > 0 {
		notes = append(notes, text.Count(n, "extra sample")+" for the regression gate, marked ( ).")
	}
	if earlier := test.Earlier; earlier.Failures > 0 {
		attempts := text.Count(earlier.Passes+earlier.Failures, "attempt")
		notes = append(notes, fmt.Sprintf("In earlier runs of this commit it passed %d of %s.", earlier.Passes, attempts))
	}
	if stopped != "" {
		notes = append(notes, "No more attempts: "+stopped)
	}
	if len(notes) > 0 {
		cell += "<br><sub>" + strings.Join(notes, " ") + "</sub>"
	}
	return cell
}

// reasonMarkdown is [reason] with the message as code.
func reasonMarkdown(attempt result.Attempt, d detail) string {
	return explain(attempt, code(attempt.Message, d.reason))
}
