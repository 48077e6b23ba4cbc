package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

func gatesSection(v view) section {
	return each(v.ClosedGates, func(gate result.Gate, d detail) string {
		return "- " + labelled(name(gate.Name, d), prose(gate.Message, 2*d.reason)) + "\n"
	}).under("⛔ Closed gates")
}

func problemsSection(v view) section {
	return each(v.Problems, func(problem result.Problem, d detail) string {
		show := prose
		if problem.Kind == result.Build {
			show = code // a compiler's words
		}
		return "- " + labelled(problemHeading(problem, d), show(problem.Message, 2*d.reason)) + "\n"
	}).under("🚧 Problems outside the tests")
}

func problemHeading(problem result.Problem, d detail) string {
	heading := "**" + problem.Kind.Label() + "**"
	if suite := code(problem.Suite, d.name); suite != "" {
		heading += " in " + suite
	}
	return heading
}

func failuresSection(v view) section {
	return v.testTable(v.failed, "Why").under(icon(result.Failed) + " Failed assertions")
}

func errorsSection(v view) section {
	return v.testTable(v.errored, "What broke").under(icon(result.Errored) + " System errors")
}

func flakySection(v view) section {
	return v.testTable(v.flaky, "Why it failed").folded(fmt.Sprintf("%s %d passed after a retry", icon(result.Flaky), len(v.flaky)))
}

func (v view) testTable(tests []result.Test, whyHeading string) section {
	columns := []column[result.Test]{{"Test", v.testCell}, {"Attempts", attemptsCell}, {whyHeading, whyCell}}
	if slices.ContainsFunc(tests, hasFinding) {
		columns = append(columns, column[result.Test]{"History", historyCell})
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
func whyCell(test result.Test, d detail) string {
	why := cause(test)
	cell, stopped := reasonMarkdown(why, d), prose(test.Stopped, d.reason)
	if stoppedExplains(test) {
		cell, stopped = prose(test.Stopped, 2*d.reason), ""
	}
	broken, same := 0, 0
	for _, attempt := range test.Attempts {
		if attempt.Broke() {
			broken++
			if attempt.Message == why.Message {
				same++
			}
		}
	}
	var notes []string
	switch {
	case same > 1 && same == len(test.Attempts):
		notes = append(notes, "The same on every attempt.")
	case broken > same:
		notes = append(notes, text.Count(broken-same, "other attempt")+" failed differently.")
	}
	if n := samples(test); n > 0 {
		notes = append(notes, text.Count(n, "extra sample")+" for the regression gate, marked ( ).")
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

func problemOutputSection(v view) section {
	problems := slices.DeleteFunc(slices.Clone(v.Problems), func(problem result.Problem) bool { return problem.Output == "" })
	return each(problems, func(problem result.Problem, d detail) string {
		return "\n" + problemHeading(problem, d) + "\n\n" + output(problem.Output, max(d.output, 2*d.reason))
	}).folded("🚧 Output of the problems")
}

func warningsSection(v view) section {
	checks := v.checkWarnings()
	s := section{items: len(v.Warnings) + len(checks), item: func(i int, d detail) string {
		if i < len(v.Warnings) {
			return "- " + labelled("**Run**", prose(v.Warnings[i], 2*d.reason)) + "\n"
		}
		w := checks[i-len(v.Warnings)]
		return "- " + v.testLabel(w.test, d) + ": " + code(labelled(w.check.Name, w.check.Reason), d.reason) + "\n"
	}}
	return s.folded("💬 " + text.Count(s.items, "warning"))
}

// reproduceSection gives each red test a block, and so a copy button, of its
// own. Flaky tests get them when nothing is red.
func reproduceSection(v view) section {
	tests := slices.Concat(v.failed, v.errored)
	if v.Verdict() == result.Passed {
		tests = v.flaky
	}
	// Like a test's own command, the suite's is for pasting at the workspace's root.
	whole := v.Command
	if pastable(whole) && v.Directory != "" && v.Directory != "." {
		whole = text.ShellCommand("cd", v.Directory) + "\n" + whole
	}
	var commands []string
	seen := map[string]bool{}
	add := func(candidates ...string) {
		if i := slices.IndexFunc(candidates, pastable); i >= 0 && !seen[candidates[i]] {
			seen[candidates[i]] = true
			commands = append(commands, candidates[i])
		}
	}
	for _, test := range tests {
		add(test.Reproduce, whole)
	}
	if len(v.Problems)+len(v.ClosedGates) > 0 {
		add(whole)
	}
	return each(commands, func(command string, _ detail) string {
		return fence("sh", strings.TrimSpace(text.Clean(command)))
	}).folded("💻 Reproduce")
}

// pastable rules out a command that would have to be cut, and so do something else.
func pastable(command string) bool {
	const longest = 4000
	return len(command) <= longest && strings.TrimSpace(command) != ""
}
