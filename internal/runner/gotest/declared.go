package gotest

import (
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
	"github.com/org/llm-e2e-action/internal/runner/note"
)

// wishes are what x, or the nearest parent that said anything, asked for through llmtest.
func (x *execution) wishes() retry.Wishes {
	var wishes retry.Wishes
	for ; x != nil; x = x.parent {
		if wishes.Attempts == 0 && !wishes.Adaptive {
			wishes.Attempts, wishes.Adaptive = x.notes.Attempts, x.notes.Adaptive
		}
		wishes.Parallel = wishes.Parallel || x.notes.Parallel
	}
	return wishes
}

// observedAnything tells a parent that made checks or calls of its own from one that only holds subtests.
func (x *execution) observedAnything() bool {
	return len(x.notes.Checks) > 0 || x.notes.Tokens != result.Tokens{} || x.notes.Requests != result.Requests{}
}

// verdict classifies a failure. What llmtest declared needs no guessing, but
// it cannot excuse a crash, or a system error that the test raised otherwise.
func (x *execution) verdict(entries []classify.Entry) classify.Verdict {
	declared := x.notes.Failure
	if declared == nil {
		return classify.Go(entries)
	}
	verdict := classify.Verdict{Kind: declared.Kind, Rule: declared.Rule, Message: declared.Message}
	fromLLMTest := func(e classify.Entry) bool { return strings.HasPrefix(e.Text, note.FailurePrefix) }
	all := x.entries.Entries()
	if i := slices.IndexFunc(all, fromLLMTest); i >= 0 {
		verdict.File, verdict.Line = all[i].File, all[i].Line
	}
	other := classify.Go(slices.DeleteFunc(slices.Clone(entries), func(e classify.Entry) bool { return fromLLMTest(e) || !e.IsFailure() }))
	if other.Kind.Fatal() || other.Kind != result.Assertion && verdict.Kind == result.Assertion {
		return other
	}
	return verdict
}
