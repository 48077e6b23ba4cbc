package classify

import (
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

var (
	// Gomega indents every line of an operand, so only its own words start a line.
	gomegaHeading = lazy.Compile(`(?m)^(?:(?:Expected|Unexpected|The function passed to|The matcher passed to)\b.*\n[ \t]+<|Expected an error|(?:Timed out|Failed|Told to stop trying|Context was cancelled(?: \(cause: .*\))?) after [\d.]+s\.$|Actual '(?s:.*)' should be valid )`)
	gomegaWait    = lazy.Compile(`(?m)^(?:Timed out|Context was cancelled(?: \(cause: .*\))?) after [\d.]+s\.$`)
	gomegaError   = lazy.Compile(`(?m)^(?:Unexpected error:.*|Expected success, but got an error:|Unexpected non-nil/non-zero .*|The \w+ passed to \w+ returned the following error:)\n((?:[ \t].*\n?)+)`)
	gomegaOnError = lazy.Compile(`(?m)^Expected\n([ \t]+<\*?\w+\.\w*(?:Err|err|Exception).*\n(?:[ \t].*\n)*)to (?:be nil|match error)`)
	gomegaEqual   = lazy.Compile(`(?m)^Expected\n +<(?:u?int\d*>: (.*)|string>: (\d+ .*))\nto (?:equal|be ==|be equivalent to)\n +<\w+>: (.*)$`)
	gomegaStopped = lazy.Compile(`(?m)^Told to stop trying after [\d.]+s\.\n(.*)`)
	gomegaParse   = lazy.Compile(`(?m)^Actual '(?s:.*)' should be valid \w+, but it is not\.\nUnderlying error:(.*)`)
	gomegaPanic   = lazy.Compile(`(?m)^not to panic, but panicked with$`)
	gomegaStatus  = lazy.Compile(`(?ms)^ +StatusCode: +<int>: (\d+)$.*^to have HTTP status\n +<\w+>: ([^\n]*)`)
	gomegaType    = lazy.Compile(`(?m)^[ \t]+<[^>\n]*>: ?`)
	// gomegaFields is the dump of an error's fields that follows its message.
	gomegaFields = lazy.Compile(`(?s)\n {4}\{.*`)
)

func isGomega(message string) bool {
	return strings.HasPrefix(message, "\n") && gomegaHeading().MatchString(message)
}

func gomegaCause(message string) Cause {
	cause := gomegaCheck(message)
	if wait := gomegaWait().FindString(message); wait != "" {
		cause.Rule = ruleEventually
		if !cause.isSystemError() || cause.Kind == result.Unknown {
			cause.Kind = result.Timeout
		}
	}
	return cause
}

func gomegaCheck(message string) Cause {
	readable := func(s string) string { return shorten(gomegaType().ReplaceAllString(s, " "), messageBytes) }
	for _, check := range []lazy.Regexp{gomegaError, gomegaOnError} {
		if match := check().FindStringSubmatch(message); match != nil {
			return errorCheck(match[1], readable(gomegaFields().ReplaceAllString(match[1], "")))
		}
	}
	for _, check := range []lazy.Regexp{gomegaEqual, gomegaStatus} {
		if operands := captured(check, message); len(operands) == 2 {
			return valueCheck(operands[1], operands[0], readable(message))
		}
	}
	if reason := captured(gomegaStopped, message); reason != nil {
		return plainCause(reason[0])
	}
	if err := captured(gomegaParse, message); err != nil {
		return Cause{Kind: result.Format, Rule: ruleErrorCheck, Message: err[0]}
	}
	if gomegaPanic().MatchString(message) {
		return Cause{Kind: result.Crash, Rule: rulePanic, Message: readable(message)}
	}
	return valueCheck("", "", readable(message))
}
