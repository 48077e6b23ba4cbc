package gotest

import (
	"cmp"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
	"github.com/org/llm-e2e-action/internal/runner/note"
	"github.com/org/llm-e2e-action/internal/text"
)

// options are what x, or the nearest parent that said anything, asked for through llmtest.
func (x *execution) options() (options retry.TestOptions) {
	for ; x != nil; x = x.parent {
		if options.Attempts == 0 && !options.Adaptive {
			options.Attempts, options.Adaptive = x.notes.Attempts, x.notes.Adaptive
		}
		options.Parallel = options.Parallel || x.notes.Parallel
	}
	return options
}

// observedAnything tells a parent that made checks or calls of its own from one that only holds subtests.
func (x *execution) observedAnything() bool {
	return len(x.notes.Checks) > 0 || x.notes.Tokens != result.Tokens{} || x.notes.Requests != result.Requests{}
}

// facts describes a failure of x. What llmtest declared replaces the entries that it printed for it.
func (x *execution) facts(entries []classify.Entry) (facts classify.Facts) {
	var place classify.Entry
	var texts []string
	var undeclared []classify.Entry
	for _, entry := range entries {
		if entry.Level != classify.LevelLog {
			texts = append(texts, entry.Text)
		}
		if strings.HasPrefix(entry.Text, note.FailurePrefix) {
			place = cmp.Or(place, entry)
		} else if entry.IsFailure() {
			undeclared = append(undeclared, entry)
		}
	}
	for _, f := range x.notes.Failures {
		facts.Declared = append(facts.Declared, classify.Cause{
			Kind: f.Kind, Rule: f.Rule, Message: f.Message, File: place.File, Line: place.Line,
		})
	}
	// Go may credit raw output to another test that runs in parallel.
	ownsRawOutput := !x.parallel && (x.parent == nil || !x.parent.parallel)
	facts.Printed = classify.GoPrinted(x.output.String(), ownsRawOutput)
	for _, entry := range entries {
		if entry.Level == classify.LevelLog {
			facts.Printed += text.LastLine(entry.Text) + "\n"
		}
	}
	switch facts.Text = strings.Join(texts, "\n"); {
	case facts.Declared == nil:
		facts.Go = &classify.GoFailure{Entries: entries}
	case undeclared != nil:
		facts.Go = &classify.GoFailure{Entries: undeclared}
	}
	return facts
}
