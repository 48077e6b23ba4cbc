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
	return slices.Concat(
		capped("error", slices.Concat(
			leading(v.failed, v.testAnnotation),
			leading(v.errored, v.testAnnotation),
			leading(v.Problems, problemAnnotation),
			leading(v.ClosedGates, gateAnnotation),
		), len(v.failed)+len(v.errored)+len(v.Problems)+len(v.ClosedGates), "error"),
		capped("warning", leading(v.Warnings, warningAnnotation), len(v.Warnings), "warning"),
		capped("notice", leading(v.flaky, v.testAnnotation), len(v.flaky), "flaky test"),
	)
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
			Title:   more,
			Message: fmt.Sprintf("GitHub shows only %d annotations of a level. See the job summary for %s.", annotationsPerLevel, more),
		})
	}
	for i := range annotations {
		a := &annotations[i]
		a.Level, a.Title, a.Message = level, text.Clip(a.Title, annotationTitleBytes), text.Clip(a.Message, annotationMessageBytes)
	}
	return annotations
}

func (v view) testAnnotation(test result.Test) actions.Annotation {
	// Each attempt gets an equal share, so that a long first reason hides no later one.
	share := max(80, (annotationMessageBytes-1000)/max(1, len(test.Attempts))-40)
	why := cause(test)
	tell := func(attempt result.Attempt) string {
		// The reason keeps half of the share, and the calls' few quotes split the rest.
		calls := v.briefCalls(attempt, min(share/8, 300))
		if len(calls) == 0 {
			return reason(attempt, share)
		}
		return text.Clip(reason(attempt, share/2)+"\n  "+strings.Join(calls, "\n  "), share)
	}
	lines := []string{tell(why)}
	if len(test.Attempts) > 1 && !stoppedExplains(test) {
		lines = nil
		for i, attempt := range test.Attempts {
			label := fmt.Sprintf("Attempt %d", i+1)
			if attempt.Sample {
				label += " (extra sample)"
			}
			lines = append(lines, label+": "+tell(attempt))
		}
	}
	if test.Stopped != "" && !stoppedExplains(test) {
		lines = append(lines, "No more attempts: "+text.Line(test.Stopped, 400))
	}
	annotation := actions.Annotation{Title: v.title(test) + ": " + story(test), Message: strings.Join(lines, "\n")}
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

func problemAnnotation(problem result.Problem) actions.Annotation {
	message := text.Line(problem.Message, 1000) + "\n" + text.HeadTail(text.Clean(problem.Output), 3000)
	return actions.Annotation{Title: problem.Title(), Message: strings.TrimSpace(message)}
}

func gateAnnotation(gate result.ClosedGate) actions.Annotation {
	return actions.Annotation{Title: "Closed gate: " + text.Line(gate.Name, nameBytes), Message: text.Line(gate.Message, annotationMessageBytes)}
}

func warningAnnotation(warning string) actions.Annotation {
	return actions.Annotation{Title: "LLM e2e", Message: text.Line(warning, annotationMessageBytes)}
}
