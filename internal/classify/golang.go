package classify

import (
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// The rules that a verdict on a Go test can name. Users see them in reports.
const (
	ruleNoMessage  = "no_message"  // t.Fail or t.FailNow, with nothing printed
	ruleLastLog    = "last_log"    // the same, explained by the line logged before it
	ruleParent     = "parent"      // the subtest called Fatal on its parent
	rulePanic      = "panic"       // a panic that a framework caught
	ruleRace       = "race"        // the race detector
	ruleErrorCheck = "error_check" // a check on an error
	ruleValueCheck = "value_check" // a check on a value
	ruleMock       = "mock"        // a mock's expectations
	ruleHTTPStatus = "http_status" // success expected, and a system error's status found
	ruleEventually = "eventually"  // polling ran out
	ruleErrorText  = "error_text"  // t.Error or t.Fatal, reporting a known error
	rulePlain      = "plain"       // any other t.Error or t.Fatal
)

const messageBytes = 500

// Go gives the cause of a Go test that is known to have failed and ended.
//
// Failures count, and so does the last entry of unknown level unless a failure
// follows it. Among those, a crash or a race outranks the first other system
// error, which outranks the first assertion.
func Go(entries []Entry) Verdict {
	var best Verdict
	for _, i := range deciding(entries) {
		verdict := entries[i].verdict()
		if verdict.Rule == ruleEventually && verdict.Kind == result.Timeout && i > 0 {
			verdict = withLoggedCause(verdict, entries[i-1])
		}
		if verdict.rank() > best.rank() {
			best = verdict
		}
	}
	if best.Kind == "" {
		best = unexplained(entries)
	}
	if best.Message = text.Clip(text.OneLine(best.Message), messageBytes); best.Message == "" {
		best.Message = "the test failed without a message"
	}
	return best
}

// deciding returns the indexes of the entries that count, known failures first.
func deciding(entries []Entry) []int {
	var indexes, doubtful []int
	for i, entry := range entries {
		switch {
		case entry.StoppedByParent():
		case entry.IsFailure():
			indexes, doubtful = append(indexes, i), nil
		case entry.Level == LevelUnknown:
			doubtful = append(doubtful[:0], i)
		}
	}
	return append(indexes, doubtful...)
}

func unexplained(entries []Entry) Verdict {
	switch {
	case slices.ContainsFunc(entries, Entry.StoppedByParent):
		return Verdict{Kind: result.Assertion, Rule: ruleParent, Message: "stopped by a failure that was raised on its parent test"}
	case len(entries) == 0:
		return Verdict{Kind: result.Assertion, Rule: ruleNoMessage}
	}
	verdict := entries[len(entries)-1].verdict()
	verdict.Rule = ruleLastLog
	return verdict
}

// withLoggedCause gives a wait that ran out the kind of the error that its last poll logged.
func withLoggedCause(wait Verdict, before Entry) Verdict {
	if cause := before.verdict(); cause.isSystemError() && cause.Kind != result.Unknown {
		wait.Kind, wait.Message = cause.Kind, wait.Message+": "+cause.Message
	}
	return wait
}

// IsFailure reports whether e is known to have failed its test: by its level
// or, where that is unknown, by having the form that a framework gives a failure.
func (e Entry) IsFailure() bool {
	if e.Level != LevelUnknown {
		return e.Level == LevelError
	}
	return isPanic(e.Text) || isRace(e.Text) || isTestify(e.Text) || isMock(e.Text) || isGomega(e.Text)
}

// StoppedByParent reports whether e is go's note that a subtest called Fatal on its parent.
func (e Entry) StoppedByParent() bool {
	return strings.HasPrefix(e.Text, "test executed panic(nil) or runtime.Goexit")
}

func isPanic(message string) bool { return strings.HasPrefix(message, "test panicked:") }

func isRace(message string) bool {
	return strings.HasPrefix(message, "race detected during execution of ") || strings.HasPrefix(message, "race detected outside of ")
}

// verdict reads e as a failure, whatever its level.
func (e Entry) verdict() Verdict {
	var verdict Verdict
	switch {
	case isPanic(e.Text):
		verdict = Verdict{Kind: result.Crash, Rule: rulePanic, Message: firstLine(e.Text)}
	case isRace(e.Text):
		verdict = Verdict{Kind: result.Race, Rule: ruleRace, Message: firstLine(e.Text)}
	case isTestify(e.Text):
		verdict = testifyVerdict(e.Text)
	case isMock(e.Text):
		verdict = Verdict{Kind: result.Assertion, Rule: ruleMock, Message: e.Text}
	case isGomega(e.Text):
		verdict = gomegaVerdict(e.Text)
	default:
		verdict = plainVerdict(e.Text)
	}
	verdict.File, verdict.Line = e.File, e.Line
	return verdict
}

func (v Verdict) isSystemError() bool { return v.Kind != result.Assertion }

// rank orders verdicts. A kind that users never retry must not hide behind one
// that they may, and an unparsable answer is often the echo of a failed call.
func (v Verdict) rank() int {
	switch {
	case v.Kind == "":
		return 0
	case v.Kind == result.Assertion:
		return 1
	case v.Kind == result.Format:
		return 2
	case slices.Contains(result.RetryableKinds, v.Kind):
		return 3
	case v.Kind != result.Crash && v.Kind != result.Race:
		return 4
	}
	return 5
}

// errorCheck is the verdict on an error that a test did not expect.
func errorCheck(err, message string) Verdict {
	kind, ok := ErrorText(err)
	if !ok {
		kind = result.Unknown
	}
	return Verdict{Kind: kind, Rule: ruleErrorCheck, Message: message}
}

var statusOperand = compile(`^(?:u?int\d*\()?(\d{3})\)?$|^"?(\d{3}) [A-Z][A-Za-z ]+"?$`)

// valueCheck is the verdict on a comparison, given its operands where it has two.
func valueCheck(expected, actual, message string) Verdict {
	code := func(operand string) int { return firstNumber(statusOperand, strings.TrimSpace(operand)) }
	if kind, ok := Status(code(actual)); ok && isSuccess(code(expected)) {
		return Verdict{Kind: kind, Rule: ruleHTTPStatus, Message: message}
	}
	return Verdict{Kind: result.Assertion, Rule: ruleValueCheck, Message: message}
}

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}
