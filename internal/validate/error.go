package validate

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
)

// NotErrorName is the name on the findings of NotError.
const NotErrorName = "not_error"

const (
	// errorBytes is the usual limit on an error message's length. A longer text needs more evidence to count as one.
	errorBytes = 600
	// labelBytes is how much of an answer's start is searched for an error's label.
	labelBytes = 120
)

// NotError fails an answer that is an error message, or has one of the application's own fallback phrases. An answer
// about an error passes. A transport's or a provider's error gives the finding its kind.
func NotError(fallbackPhrases ...string) Check {
	list, err := newPhraseList(fallbackPhrases)
	if err != nil {
		return misconfigured(NotErrorName, err)
	}
	return onText(NotErrorName, func(s string) error {
		s = strings.TrimFunc(s, isInvisible)
		what, cause := errorForm(s)
		if what == "" {
			return list.forbid(s)
		}
		reason := fmt.Sprintf("the answer is %s: %s", what, opening(cause))
		kind, _ := classify.ErrorText(head(cause, errorBytes))
		if kind == result.Format || kind == result.Unknown {
			kind = ""
		}
		return systemError{kind, reason}
	})
}

// errorForm says what sort of error s is, if any, and which part of it gives the cause.
func errorForm(s string) (what, cause string) {
	if isErrorBody(s) {
		return "an API's error body", strings.Join(strings.Fields(s), " ")
	}
	if title := errorPageTitle(s); title != "" {
		return "an error page", title
	}
	if cause, ok := stackTrace(s); ok {
		return "a stack trace", cause
	}
	if isProgramValue(s) {
		return "a program's value, not text", s
	}
	if isNoAnswer(s) {
		return "a placeholder for no answer", s
	}
	if len(s) <= errorBytes && isErrorMessage(s) {
		return "an error message", s
	}
	// A long text counts only if it is a single paragraph that starts like an error message.
	if len(s) > errorBytes && !strings.Contains(s, "\n\n") && isErrorMessage(head(s, labelBytes)) &&
		!explains(strings.ToLower(s)) {
		return "an error message", s
	}
	return "", ""
}

// isErrorMessage judges a short text by how it opens, and by how each part after a colon does.
func isErrorMessage(s string) bool {
	lower := strings.ToLower(strings.ReplaceAll(s, "’", "'"))
	if explains(lower) || strings.Contains(s, "```") || strings.ContainsAny(head(s, 1), "{`\"") {
		return false
	}
	bare := strings.TrimLeftFunc(head(s, labelBytes), func(r rune) bool {
		return r != '[' && r != '$' && r != '-' && r != '#' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	if errorLabel().MatchString(bare) || opensWithFault(strings.ToLower(bare)) ||
		isApology(lower) || isOutageNotice(lower) {
		return true
	}
	if isBareException(s) || strings.Contains(lower, "\ntroubleshooting url: ") {
		return true
	}
	line, _, _ := strings.Cut(lower, "\n")
	for _, mark := range machineMarks {
		at := strings.Index(line, mark)
		if at >= 0 && (!insideQuotes(line, at) || strings.Contains(line[:at], ": ")) && strings.Count(line[:at], "`")%2 == 0 {
			return true
		}
	}
	label, rest, ok := strings.Cut(strings.ReplaceAll(line, "：", ": "), ": ")
	if !ok {
		return false
	}
	// Go's errors wrap each other in lower case. In prose, only a label that tells of a failure counts.
	wrapped := strings.HasPrefix(s, label) && s[0] >= 'a' && s[0] <= 'z'
	if !wrapped && !containsOne(label, failureWords) && !strings.Contains(label, "://") {
		return false
	}
	for part := range strings.SplitSeq(rest, ": ") {
		if opensWithFault(part) {
			return true
		}
	}
	return !wrapped && failedCall().MatchString(label)
}

func explains(lower string) bool { return containsOne(lower, explainingWords) }

func opensWithFault(lower string) bool {
	lower = strings.TrimSpace(lower)
	return faultOpening().MatchString(head(lower, labelBytes)) ||
		len(lower) < labelBytes && wholeFault().MatchString(lower)
}

// isApology finds an application's "something went wrong": as its first words, or after saying sorry.
func isApology(lower string) bool {
	for _, phrase := range apologies {
		at := strings.Index(lower, phrase)
		if at < 0 || at > labelBytes {
			continue
		}
		before, after := lower[:at], lower[at+len(phrase):]
		opens := strings.TrimFunc(before, func(r rune) bool { return !unicode.IsLetter(r) }) == "" ||
			len(before) <= 60 && containsOne(before, sorryWords)
		brief := len([]rune(after)) <= 24 || len(after) <= 160 && containsOne(after, requestWords) ||
			strings.HasPrefix(after, ":") || strings.HasPrefix(after, "：")
		if opens && (brief || strings.Contains(head(after, 50), "request: ")) {
			return true
		}
	}
	return false
}

// isOutageNotice finds one short line that says that a service is down, and to come back later.
func isOutageNotice(lower string) bool {
	return weight(lower) <= 150 && !strings.Contains(lower, "\n") && !strings.HasPrefix(lower, "if ") &&
		!strings.HasSuffix(lower, "?") && containsOne(lower, laterWords) && containsOne(lower, outageWords)
}
