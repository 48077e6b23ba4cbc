package classify

import (
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

var (
	// errorValue is an error as %#v prints it, or as Equal does beside a nil.
	errorValue = lazy.Compile(`^[&(*]*\w+\.\w*(?:Err|err|Exception)\w*[{()]`)
	// testifyWording tells testify's own checks from the free text given to Fail.
	testifyWording = lazy.Compile(`^(?:["\[&]|map\[|[\w.]+\{|Should |Expect|Not |Object|An error is|Max difference|Relative error|elements differ|Condition |Target error|func )`)
	handlerStatus  = lazy.Compile(`^Expected HTTP (?:success status code|status code 20\d) for .* but received (\d{3})$`)
)

func isTestify(message string) bool {
	return strings.HasPrefix(message, "\n\tError Trace:") && strings.Contains(message, "\n\tError:")
}

func isMock(message string) bool {
	message = strings.TrimLeft(message, "\n")
	return strings.HasPrefix(message, "assert: mock: ") || strings.HasPrefix(message, "mock: Unexpected Method Call") ||
		strings.HasPrefix(message, "FAIL: ") && strings.Contains(text.FirstLine(message), " expectation(s) were met")
}

// testifyField returns one field of a failure. A field's further lines have
// blanks in place of a label, so no operand can start a field of its own.
func testifyField(message, label string) string {
	_, rest, _ := strings.Cut(message, "\n\t"+label+":")
	var lines []string
	for line := range strings.SplitSeq(rest, "\n") {
		if len(lines) > 0 && !strings.HasPrefix(line, "\t ") && line != text.Gap && !strings.HasPrefix(line, text.Ellipsis) {
			break
		}
		if len(lines) > 0 {
			line = strings.TrimPrefix(line, "\t")
		}
		lines = append(lines, strings.TrimPrefix(strings.TrimLeft(line, " "), "\t"))
	}
	return strings.Join(lines, "\n")
}

func testifyCause(message string) Cause {
	failure, note := testifyField(message, "Error"), text.OneLine(testifyField(message, "Messages"))
	cause, ok := testifyCheck(failure)
	switch {
	case !ok && note != "":
		return plainCause(failure + ": " + note)
	case !ok:
		return plainCause(failure)
	case note != "":
		cause.Message = shorten(cause.Message, 2*operandBytes) + " (" + text.Clip(note, operandBytes) + ")"
	default:
		cause.Message = shorten(cause.Message, messageBytes)
	}
	return cause
}

// testifyCheck reads the Error field, unless that is the test's own text.
func testifyCheck(failure string) (Cause, bool) {
	heading, details, _ := strings.Cut(failure, "\n")
	if err, ok := testifyError(failure); ok {
		return errorCheck(err, strings.TrimPrefix(failure, "Received unexpected error:\n")), true
	}
	switch {
	case heading == "Condition never satisfied":
		return Cause{Kind: result.Timeout, Rule: ruleEventually, Message: heading}, true
	case strings.HasPrefix(heading, "func ") && strings.HasSuffix(heading, " should not panic"):
		return Cause{Kind: result.Crash, Rule: rulePanic, Message: text.FirstLine(details)}, true
	case strings.HasPrefix(heading, "Input ('") && strings.Contains(failure, "') needs to be valid "):
		return Cause{Kind: result.Format, Rule: ruleErrorCheck, Message: failure}, true
	case strings.HasPrefix(heading, "Not equal"):
		expected, actual := text.FirstLine(after(failure, "\nexpected: ")), text.FirstLine(after(failure, "\nactual  : "))
		message := "Not equal: expected " + text.Clip(expected, operandBytes) + ", actual " + text.Clip(actual, operandBytes)
		if strings.HasPrefix(expected, "<nil>") && errorValue().MatchString(actual) {
			return errorCheck(actual, message), true
		}
		return valueCheck(expected, actual, message), true
	}
	if kind, ok := statusKind(firstNumber(handlerStatus, heading)); ok {
		return Cause{Kind: kind, Rule: ruleHTTPStatus, Message: heading}, true
	}
	return valueCheck("", "", failure), testifyWording().MatchString(heading)
}

// testifyError returns the error that a check on an error found, if it found one.
func testifyError(failure string) (string, bool) {
	var err string
	switch {
	case strings.HasPrefix(failure, "Received unexpected error:"):
		return after(failure, "\n"), true
	case strings.HasPrefix(failure, "Expected nil, but got: "):
		err = after(failure, "got: ")
		return err, errorValue().MatchString(err)
	case strings.HasPrefix(failure, "Should be empty, but was "):
		// Empty prints an error and a string alike, so only a client's own opening counts.
		err = after(failure, "but was ")
		opening := clientError().FindStringIndex(maskQuotes(text.FirstLine(err)))
		return err, opening != nil && opening[0] == 0
	case strings.HasPrefix(failure, "Target error should "), strings.HasPrefix(failure, "Should be in error chain:"):
		err = after(failure, "\nin chain: ")
	case strings.HasPrefix(failure, "Error message not equal:"):
		err = after(failure, "\nactual  : ")
	case strings.HasPrefix(failure, `Error "`):
		err, _, _ = strings.Cut(after(failure, "Error "), `" does not contain "`)
	}
	return err, strings.TrimSpace(err) != ""
}
