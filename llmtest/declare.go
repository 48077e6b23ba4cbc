package llmtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/note"
	"github.com/org/llm-e2e-action/internal/text"
)

// Attempts allows the test n attempts in all, from 1 to 20; 1 opts it out of
// retries. Subtests inherit it. Call it first, before anything can fail.
func Attempts(t testing.TB, n int) {
	t.Helper()
	if n < 1 || n > result.AttemptLimit {
		fail(t, result.Setup, ruleMisuse, fmt.Sprintf("Attempts: %d is out of range; use 1 to %d", n, result.AttemptLimit))
	}
	declare(t, note.Note{Attempts: n})
}

// AdaptiveAttempts lets the test's history choose its number of attempts.
// Subtests inherit it. Of this and [Attempts], the later call holds.
func AdaptiveAttempts(t testing.TB) { declare(t, note.Note{Adaptive: true}) }

// ParallelAttempts runs the test's remaining attempts at once if its first
// fails, each in a process of its own. Subtests inherit it.
func ParallelAttempts(t testing.TB) { declare(t, note.Note{Parallel: true}) }

// RecordTokens adds to the tokens that the model read and wrote in this attempt.
func RecordTokens(t testing.TB, input, output int) {
	t.Helper()
	if input < 0 || output < 0 {
		fail(t, result.Setup, ruleMisuse, fmt.Sprintf("RecordTokens: counts cannot be negative, got %d and %d", input, output))
	}
	declare(t, note.Note{Observed: result.Observed{Tokens: result.Tokens{Input: input, Output: output}}})
}

// NoError ends the test with a system error unless err is nil. That is never a
// failed assertion, so by default the test is not retried.
func NoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		fail(t, errorKind(err), ruleError, err.Error())
	}
}

// A systemError is an error of this package, whose kind needs no guessing.
type systemError struct {
	kind result.Kind
	error
}

func (e systemError) Unwrap() error { return e.error }

func errorKind(err error) result.Kind {
	var known systemError
	if errors.As(err, &known) {
		return known.kind
	}
	if kind, ok := classify.ErrorText(err.Error()); ok && kind != result.Assertion {
		return kind
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return result.Timeout
	}
	return result.Unknown
}

// The rules that reports name as having chosen a failure's kind.
const (
	ruleCheck  = "check"
	ruleError  = "no_error"
	ruleWait   = "wait"
	ruleMisuse = "misuse"
)

// declaring keeps the attributes of one note together.
var declaring sync.Mutex

// underRunner is read once, because a test may clear or change its environment.
var underRunner = os.Getenv(note.AttemptVariable) != ""

// declare tells the runner, if there is one.
func declare(t testing.TB, n note.Note) {
	if !underRunner {
		return
	}
	values := n.Values()
	declaring.Lock()
	defer declaring.Unlock()
	for _, value := range values {
		t.Attr(note.Key, value)
	}
}

// redactor is built anew each time. The runner masks too, but it sees text only
// after it was cut, and never a key that the test process loaded itself.
func redactor() redact.Redactor { return redact.New(os.Environ()) }

// fail ends the test. Message and details are each put on one line, where a
// model's text cannot pass for the output of go test.
func fail(t testing.TB, kind result.Kind, rule, message string, details ...string) {
	t.Helper()
	message = text.OneLine(redactor().String(message))
	declare(t, note.Note{Failure: &note.Failure{Kind: kind, Rule: rule, Message: message}})
	for _, detail := range details {
		message += "\n" + text.OneLine(detail)
	}
	t.Fatal(note.FailurePrefix + message)
}

func logLine(t testing.TB, line string) {
	t.Helper()
	t.Log(note.LogPrefix + text.OneLine(line))
}
