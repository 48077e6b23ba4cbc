// Package validate is the only implementation of the checks on a model's answer. The llmtest package and `llm-e2e
// check` both call it. Keep its imports few: every user of llmtest gets them too.
package validate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// An Answer is what a model gave back.
type Answer struct {
	Text      string
	ToolCalls []ToolCall
	// Duration is how long the answer took, or zero if nobody measured it.
	Duration time.Duration
}

// A ToolCall is a model's request to run a tool. Arguments is JSON.
type ToolCall struct{ Name, Arguments string }

// A Finding is the result of one named check.
type Finding struct {
	Name   string
	Passed bool
	// Reason is one line. It is empty for a plain pass.
	Reason string
	// Kind is empty unless the failure is a system error: an answer that is itself a transport or provider error, a
	// judge that gave no result, or a check that was set up wrongly.
	Kind result.Kind
	// Skipped marks a pass that checked nothing: a judge that is off.
	Skipped bool
}

// IsSystemError reports whether the check failed for a reason other than the answer's quality.
func (f Finding) IsSystemError() bool { return !f.Passed && f.Kind != "" }

// Required adjusts findings for a caller whose test fails if they do. A skipped check
// becomes a setup error. If a check failed because the answer is really a provider's
// error, the finding of [NotError] is added, so that the test is not retried.
func Required(ctx context.Context, answer Answer, findings []Finding) []Finding {
	failed := false
	for i := range findings {
		f := &findings[i]
		if f.Skipped {
			f.Passed, f.Kind = false, result.Setup
		}
		failed = failed || !f.Passed
	}
	if failed && !slices.ContainsFunc(findings, Finding.IsSystemError) {
		if own := NotError()(ctx, answer); slices.ContainsFunc(own, Finding.IsSystemError) {
			return append(findings, own...)
		}
	}
	return findings
}

// A Check gives one finding, or one for each member of a bundle. It is safe for concurrent use. One that was built from
// bad arguments fails on every answer, with kind setup.
type Check func(context.Context, Answer) []Finding

// All runs every check, in order.
func All(checks ...Check) Check {
	return func(ctx context.Context, answer Answer) []Finding {
		findings := make([]Finding, 0, len(checks))
		for _, check := range checks {
			findings = append(findings, check(ctx, answer)...)
		}
		return findings
	}
}

// Basic bundles the checks that any answer should pass, each under its own name.
func Basic() Check {
	return All(NotEmpty(), NotGibberish(), NotError(), NoLoop(), NoTemplateLeak())
}

// Custom makes a check of a function, whose error is the reason for failing.
func Custom(name string, test func(text string) error) Check {
	switch {
	case name == "":
		return misconfigured("custom", errors.New("needs a name"))
	case test == nil:
		return misconfigured(name, errors.New("needs a function"))
	}
	return onAnswer(name, func(answer Answer) error { return test(answer.Text) })
}

// MaxDuration fails an answer that took longer than limit. An answer whose duration was not measured is a setup error.
func MaxDuration(limit time.Duration) Check {
	const name = "max_duration"
	if limit <= 0 {
		return misconfigured(name, fmt.Errorf("the limit is %s; it must be above zero", limit))
	}
	return onAnswer(name, func(answer Answer) error {
		switch {
		case answer.Duration <= 0:
			return systemError{result.Setup, "the answer has no duration; measure the call and pass its time along"}
		case answer.Duration > limit:
			return fmt.Errorf("took %s, over the limit of %s", answer.Duration.Round(time.Microsecond), limit)
		}
		return nil
	})
}

// A systemError is a failure that says nothing of the model's quality.
type systemError struct {
	kind   result.Kind
	reason string
}

func (e systemError) Error() string { return e.reason }

const reasonBytes = 600

func finding(name string, err error) Finding {
	if err == nil {
		return Finding{Name: name, Passed: true}
	}
	var system systemError
	errors.As(err, &system)
	return Finding{Name: name, Reason: text.Clip(text.OneLine(err.Error()), reasonBytes), Kind: system.kind}
}

func onAnswer(name string, test func(Answer) error) Check {
	return func(_ context.Context, answer Answer) []Finding { return []Finding{finding(name, test(answer))} }
}

// onText makes a check of test. It first strips colour codes, which command-line agents often print.
func onText(name string, test func(string) error) Check {
	return onAnswer(name, func(answer Answer) error { return test(text.WithoutEscapes(answer.Text)) })
}

func misconfigured(name string, err error) Check {
	return onText(name, func(string) error { return systemError{result.Setup, err.Error()} })
}
