package classify

import (
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
)

// Go gives the cause of a Go test that is known to have failed.
func Go(entries []Entry) Verdict {
	if len(entries) == 0 {
		return Verdict{Kind: result.Assertion, Rule: "no_message", Message: "the test failed without a message"}
	}
	return entries[len(entries)-1].verdict()
}

// IsFailure reports whether e is known to have failed its test.
func (e Entry) IsFailure() bool {
	return e.Level == LevelError || strings.HasPrefix(e.Text, "\n\tError Trace:")
}

func (e Entry) verdict() Verdict {
	kind, ok := ErrorText(e.Text)
	if !ok {
		kind = result.Assertion
	}
	return Verdict{Kind: kind, Rule: "plain", Message: e.Text, File: e.File, Line: e.Line}
}

func (v Verdict) isSystemError() bool { return v.Kind != result.Assertion }
