package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// A finding is a paragraph and a quotation, not a row of a table, since a table of reasons does not fit on a phone.

const (
	// mostInView is how many findings stand above the folds. Of those that change nothing, it is mostMildInView.
	mostInView, mostMildInView = 8, 3
	// mostNamed is how many tests a finding names in its first line. More are folded under it.
	mostNamed = 3
)

// findingSections places every finding: in view if it bears on the merge, or if nothing else does, and else in a fold.
func (v view) findingSections() (open, folded []section) {
	inView, rest := slices.Concat(v.redFindings(), v.caveats()), v.having(inQuarantine, flaky)
	if len(inView) == 0 && v.Verdict() == result.Passed {
		n := min(len(rest), mostMildInView)
		inView, rest = rest[:n], rest[n:]
	}
	// Each fate shows its first finding, so that a hundred failures cannot hide the one outage.
	var shown, more []finding
	for i, f := range inView {
		if isFirst := i == 0 || f.fate != inView[i-1].fate; isFirst || len(shown) < mostInView {
			shown = append(shown, f)
		} else {
			more = append(more, f)
		}
	}
	fold := func(findings []finding, icon, label string) section {
		entries := each(findings, func(f finding, d detail) string { return v.entry(f, d, false) })
		n := fmt.Sprint(len(testsOf(findings)))
		if len(findings) > 0 && slices.ContainsFunc(shown, func(f finding) bool { return f.fate == findings[0].fate }) {
			n += " more"
		}
		return entries.folded(icon + " " + n + " " + label)
	}
	only := func(wanted fate) []finding {
		return slices.DeleteFunc(slices.Clone(rest), func(f finding) bool { return f.fate != wanted })
	}
	fewSkipped := slices.DeleteFunc(v.having(skipped), func(f finding) bool {
		return v.manySkipped() || slices.ContainsFunc(f.tests, usuallyRuns)
	})
	entries := each(shown, func(f finding, d detail) string { return v.entry(f, d, true) })
	open = []section{entries, fold(more, "➕", "to look at")}
	return open, []section{
		fold(only(flaky), fates[flaky].icon, "passed after a retry"),
		fold(only(inQuarantine), fates[inQuarantine].icon, "failed in quarantine"),
		passedInQuarantineSection(v),
		fold(fewSkipped, fates[skipped].icon, "skipped"),
	}
}

// entry renders a finding. mayFold is false inside a fold.
func (v view) entry(f finding, d detail, mayFold bool) string {
	quote, first := asCode(d.reason), f.tests[0]
	subject := text.Count(len(f.tests), "test")
	if len(f.tests) <= mostNamed {
		subject = v.labels(f.tests, d)
	}
	lines := []string{f.reason(quote)}
	if f.fate == flaky && lines[0] != "" {
		lines[0] = "Before that: " + lines[0]
	}
	if said := v.said(cause(first), quote); said != "" && len(f.tests) > 1 && f.fate != skipped {
		lines = append(lines, v.testLabel(first, d)+": "+said)
	} else if len(f.tests) == 1 {
		lines = append(lines, said)
	}
	notes := []string{f.advice(asProse(2 * d.reason))}
	if len(f.tests) == 1 {
		notes = append(notes, variety(first))
	}
	lines = append(lines, strings.Join(present(notes...), " "))

	out := fmt.Sprintf("\n%s %s **%s**.%s\n", fates[f.fate].icon, subject, f.verb(), v.evidence(f, asCode(60)))
	if lines = present(lines...); len(lines) > 0 {
		out += "> " + strings.Join(lines, "<br>") + "\n"
	}
	if len(f.tests) <= mostNamed && !f.hasOwnFigures() {
		return out
	}
	if !mayFold {
		return out + "\n" + v.members(f, d)
	}
	return out + fmt.Sprintf("\n<details><summary>The %d tests</summary><br>\n\n%s\n</details>\n", len(f.tests), v.members(f, d))
}

// hasOwnFigures reports whether each of several tests has a pass rate that the reader will want.
func (f finding) hasOwnFigures() bool {
	return len(f.tests) > 1 && (f.fate == gotWorse || f.fate == passedButWorse || f.fate == newAndUnsteady)
}

// members lists a finding's tests, each with what it does not share with the first.
func (v view) members(f finding, d detail) string {
	var list strings.Builder
	for i, test := range f.tests {
		if i == d.tests {
			fmt.Fprintf(&list, "- and %d more in `result.json`\n", len(f.tests)-i)
			break
		}
		own := finding{f.fate, []result.Test{test}}
		fmt.Fprintf(&list, "- %s\n", labelled(v.testLabel(test, d), strings.TrimSpace(v.evidence(own, asCode(60)))))
	}
	return list.String()
}

func (v view) labels(tests []result.Test, d detail) string {
	var labels []string
	for _, test := range tests {
		labels = append(labels, v.testLabel(test, d))
	}
	if last := len(labels) - 1; last > 0 {
		return strings.Join(labels[:last], ", ") + " and " + labels[last]
	}
	return labels[0]
}

// testLabel names a test, with as much of its suite and leg as it takes to tell it from the others.
func (v view) testLabel(test result.Test, d detail) string {
	if !v.ambiguous[test.Name] {
		test.Suite = ""
	}
	if place := strings.TrimSpace(code(test.Suite, d.name) + " " + code(test.Leg, d.name)); place != "" {
		return name(test.Name, d) + " in " + place
	}
	return name(test.Name, d)
}

func name(s string, d detail) string { return cmp.Or(code(s, d.name), "(no name)") }

// lacksAnswers reports whether tests failed their assertions, and nothing shows what the model said to them.
func (v view) lacksAnswers() bool {
	tests := testsOf(v.having(gotWorse, failed, unparsed))
	return len(tests) > 0 && !v.hasText() &&
		!slices.ContainsFunc(tests, func(test result.Test) bool { return answered(cause(test)) })
}
