package report

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/github/actions"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// GitHub shows this many annotations of each level for a step, and cuts longer texts.
const (
	annotationsPerLevel    = 10
	annotationMessageBytes = 4096
	annotationTitleBytes   = 255
)

// Annotations returns errors for all that made the run red, failed tests first, then the run's warnings, then notices
// for flaky tests. Where a level has more than GitHub shows, its last annotation says how many are left out.
func Annotations(run result.Run) []actions.Annotation {
	v := newView(run)
	red, retried, problems := placed(v.redFindings()), placed(v.having(flaky)), alikeProblems(v.Problems)
	return slices.Concat(
		capped("error", slices.Concat(
			leading(red, v.findingAnnotation),
			leading(problems, problemAnnotation),
			leading(v.ClosedGates, gateAnnotation),
		), len(red)+len(problems)+len(v.ClosedGates), "error"),
		capped("warning", leading(v.Warnings, warningAnnotation), len(v.Warnings), "warning"),
		capped("notice", leading(retried, v.findingAnnotation), len(retried), "flaky test"),
	)
}

// placed gives each failed assertion a finding of its own, since each has its own line of code. An outage stays one.
func placed(findings []finding) (apart []finding) {
	for _, f := range findings {
		if f.fate == broke || f.fate == notRun {
			apart = append(apart, f)
			continue
		}
		for i := range f.tests {
			apart = append(apart, finding{f.fate, f.tests[i : i+1]})
		}
	}
	return apart
}

// leading annotates as many of items as could be shown.
func leading[T any](items []T, annotate func(T) actions.Annotation) []actions.Annotation {
	var annotations []actions.Annotation
	for _, item := range items[:min(len(items), annotationsPerLevel)] {
		annotations = append(annotations, annotate(item))
	}
	return annotations
}

func capped(level string, annotations []actions.Annotation, total int, noun string) []actions.Annotation {
	if total > annotationsPerLevel {
		const shown = annotationsPerLevel - 1
		more := text.Count(total-shown, "more "+noun)
		annotations = append(annotations[:shown], actions.Annotation{
			Title: more,
			Message: fmt.Sprintf("GitHub shows only %d annotations of a level. See the job summary for %s.",
				annotationsPerLevel, more),
		})
	}
	for i := range annotations {
		a := &annotations[i]
		a.Level, a.Title = level, text.Clip(a.Title, annotationTitleBytes)
		a.Message = text.Clip(a.Message, annotationMessageBytes)
	}
	return annotations
}

func (v view) findingAnnotation(f finding) actions.Annotation {
	test := f.tests[0]
	// Each attempt gets an equal share, so that a long first reason hides no later one.
	share := max(80, (annotationMessageBytes-1000)/max(1, len(test.Attempts))-40)
	why := cause(test)
	tell := func(attempt result.Attempt) string {
		// The reason keeps half of the share, and the calls' few quotes split the rest.
		calls := v.briefCalls(attempt, min(share/8, 300))
		if len(calls) == 0 {
			return attempt.Reason(asLine(share))
		}
		return text.Clip(attempt.Reason(asLine(share/2))+"\n  "+strings.Join(calls, "\n  "), share)
	}
	lines := []string{tell(why)}
	if len(test.Attempts) > 1 && test.Failures() > 0 {
		lines = nil
		for i, attempt := range test.Attempts {
			label := fmt.Sprintf("Attempt %d", i+1)
			if attempt.Sample {
				label += " (extra sample)"
			}
			lines = append(lines, label+": "+tell(attempt))
		}
	}
	evidence := strings.TrimSpace(v.evidence(f, asLine(60)))
	lines = present(slices.Concat([]string{evidence}, lines, []string{f.advice(asLine(400)), v.memberLine(f)})...)
	annotation := actions.Annotation{Title: v.heading(f), Message: strings.Join(lines, "\n")}
	if inWorkspace(why.File) {
		annotation.File, annotation.Line = why.File, max(0, why.Line)
	}
	return annotation
}

func inWorkspace(file string) bool {
	const longestPath = 1024
	hasDrive := len(file) > 1 && file[1] == ':'
	return fs.ValidPath(file) && !hasDrive && file == text.Line(file, longestPath)
}

func problemAnnotation(alike []result.Problem) actions.Annotation {
	problem := alike[0]
	message := text.Line(problem.Message, 1000) + "\n" + text.HeadTail(text.Clean(problem.Output), 3000)
	return actions.Annotation{Title: problemTitle(alike), Message: strings.TrimSpace(message)}
}

func gateAnnotation(gate result.ClosedGate) actions.Annotation {
	return actions.Annotation{Title: gate.Title(), Message: gateMessage(gate)}
}

func warningAnnotation(warning string) actions.Annotation {
	return actions.Annotation{Title: "LLM e2e", Message: text.Line(warning, annotationMessageBytes)}
}
