package llmtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/note"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/validate"
)

// Require runs every check on reply, and ends the test if any fails. That is a failed assertion, which llm-e2e retries,
// unless the reply is itself a provider's error or a check could not do its work.
func Require[R Reply](t testing.TB, reply R, checks ...Check) {
	t.Helper()
	apply(t, subjectOf(reply), checks, true)
}

// Prefer is [Require] for checks whose failure is only a warning, which the
// reports show even if the test passes. A system error still ends the test.
func Prefer[R Reply](t testing.TB, reply R, checks ...Check) {
	t.Helper()
	apply(t, subjectOf(reply), checks, false)
}

// RequireExecution requires that an execution completed, did not fail and has messages, and that its last message
// passes [Basic], [SentenceStructure] and any further checks.
func RequireExecution(t testing.TB, execution Execution, more ...Check) {
	t.Helper()
	Require(t, execution, append([]Check{Completed(), NotFailed(), HasMessages(), Basic(), SentenceStructure()}, more...)...)
}

// A Finding is what one check found.
type Finding struct {
	// Name is the check's name in reports, such as "contains_any".
	Name   string
	Passed bool
	// Reason says on one line why the check failed.
	Reason string
}

// Findings are in the order of their checks.
type Findings []Finding

// Passed reports whether there are findings, and all of them passed.
func (f Findings) Passed() bool {
	return len(f) > 0 && !slices.ContainsFunc(f, func(finding Finding) bool { return !finding.Passed })
}

// Evaluate runs checks outside a test, or without failing one. A failed check
// is a finding; the error is for what [Require] would call a system error.
func Evaluate[R Reply](ctx context.Context, reply R, checks ...Check) (Findings, error) {
	var findings Findings
	var err error
	gravest := result.Assertion
	for _, f := range examine(ctx, subjectOf(reply), checks, true) {
		findings = append(findings, Finding{Name: f.Name, Passed: f.Passed, Reason: f.Reason})
		if f.IsSystemError() && f.Kind.Outranks(gravest) {
			gravest, err = f.Kind, systemError{f.Kind, errors.New(describe(f))}
		}
	}
	return findings, err
}

func examine(ctx context.Context, s subject, checks []Check, required bool) []validate.Finding {
	if len(checks) == 0 {
		return misuse("checks", "none were given; pass at least one, such as llmtest.Basic()")
	}
	var findings []validate.Finding
	for i, check := range checks {
		if check.run == nil {
			return misuse("checks",
				fmt.Sprintf("number %d is a zero Check; build it with a function such as llmtest.Custom", i+1))
		}
		findings = append(findings, check.run(ctx, s)...)
	}
	if !required {
		return findings
	}
	return validate.Required(ctx, s.answer(), findings)
}

func describe(f validate.Finding) string { return f.Name + ": " + f.Reason }

// How much of an answer is sent to the runner, and how much a failure prints.
const (
	declaredAnswerBytes = 64 << 10
	printedAnswerBytes  = 2000
)

func apply(t testing.TB, s subject, checks []Check, required bool) {
	t.Helper()
	// A test's context is cancelled before its cleanups, which may run checks too.
	findings := examine(context.WithoutCancel(t.Context()), s, checks, required)
	secrets, transcript := redactor(), s.transcript()
	shown := secrets.String(transcript)
	observed := result.Observed{Answers: []string{text.HeadTail(shown, declaredAnswerBytes)}}
	var failures []validate.Finding
	for _, f := range findings {
		f.Reason = secrets.Excerpt(f.Reason, transcript)
		if f.Skipped && f.Passed {
			logLine(t, "skipped "+describe(f))
			continue
		}
		counts := required || f.IsSystemError()
		observed.Checks = append(observed.Checks, result.Check{
			Name: f.Name, Passed: f.Passed, Required: counts, Reason: f.Reason,
		})
		if !f.Passed && counts {
			failures = append(failures, f)
		} else if !f.Passed {
			logLine(t, "warning: "+describe(f))
		}
	}
	declare(t, note.Note{Observed: observed})
	if len(failures) == 0 {
		return
	}
	decisive, kind := 0, result.Assertion
	for i, f := range failures {
		if f.Kind.Outranks(kind) {
			decisive, kind = i, f.Kind
		}
	}
	var details []string
	for i, f := range failures {
		if i != decisive {
			details = append(details, describe(f))
		}
	}
	details = append(details, fmt.Sprintf("answer: %q", text.HeadTail(shown, printedAnswerBytes)))
	fail(t, kind, ruleCheck, describe(failures[decisive]), details...)
}
