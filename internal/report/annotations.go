package report

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// GitHub shows this many annotations of each level for a step, and cuts longer texts.
const (
	annotationsPerLevel    = 10
	annotationMessageBytes = 4096
	annotationTitleBytes   = 255
)

// An Annotation is a note for GitHub to show beside the code. Its strings are
// clean but not yet escaped for a workflow command.
type Annotation struct {
	// Level is "error", "warning" or "notice".
	Level   string
	Title   string
	Message string
	// File is relative to the workspace. It is empty, and Line 0, if the place is unknown or outside.
	File string
	Line int
}

// Annotations returns errors for all that made the run red, failed tests
// first, then the run's warnings, then notices for flaky tests. Where a level
// has more than GitHub shows, its last annotation says how many are left out.
func Annotations(run result.Run) []Annotation {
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
func leading[T any](items []T, annotate func(T) Annotation) []Annotation {
	var annotations []Annotation
	for _, item := range items[:min(len(items), annotationsPerLevel)] {
		annotations = append(annotations, annotate(item))
	}
	return annotations
}

func capped(level string, annotations []Annotation, total int, noun string) []Annotation {
	if total > annotationsPerLevel {
		const shown = annotationsPerLevel - 1
		more := text.Count(total-shown, "more "+noun)
		annotations = append(annotations[:shown], Annotation{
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

func (v view) testAnnotation(test result.Test) Annotation {
	// Each attempt gets an equal share, so that a long first reason hides no later one.
	share := max(80, (annotationMessageBytes-1000)/max(1, len(test.Attempts))-40)
	why := cause(test)
	lines := []string{reason(why, share)}
	if len(test.Attempts) > 1 && !stoppedExplains(test) {
		lines = nil
		for i, attempt := range test.Attempts {
			label := fmt.Sprintf("Attempt %d", i+1)
			if attempt.Sample {
				label += " (extra sample)"
			}
			lines = append(lines, label+": "+reason(attempt, share))
		}
	}
	if test.Stopped != "" && !stoppedExplains(test) {
		lines = append(lines, "No more attempts: "+text.Line(test.Stopped, 400))
	}
	annotation := Annotation{Title: v.title(test) + ": " + story(test), Message: strings.Join(lines, "\n")}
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

func problemAnnotation(problem result.Problem) Annotation {
	message := text.Line(problem.Message, 1000) + "\n" + text.HeadTail(text.Clean(problem.Output), 3000)
	return Annotation{Title: problemTitle(problem), Message: strings.TrimSpace(message)}
}

func gateAnnotation(gate result.Gate) Annotation {
	return Annotation{Title: "Closed gate: " + text.Line(gate.Name, nameBytes), Message: text.Line(gate.Message, annotationMessageBytes)}
}

func warningAnnotation(warning string) Annotation {
	return Annotation{Title: "LLM e2e", Message: text.Line(warning, annotationMessageBytes)}
}
