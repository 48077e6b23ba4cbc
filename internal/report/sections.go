package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

func gatesSection(v view) section {
	return each(v.ClosedGates, func(gate result.ClosedGate, d detail) string {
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
		who := unowned
		if w.test != nil {
			who = v.testLabel(*w.test, d)
		}
		return "- " + who + ": " + code(labelled(w.check.Name, w.check.Reason), d.reason) + "\n"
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
