package validate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text/lazy"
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
	if strings.HasPrefix(s, "<") {
		if title := errorPage().FindStringSubmatch(head(s, errorBytes)); title != nil {
			return "an error page", title[1]
		}
	}
	if cause, ok := stackTrace(s); ok {
		return "a stack trace", cause
	}
	if slices.Contains(missingValues, s) || len(s) < labelBytes && strings.HasPrefix(s, "<") && objectAddress().MatchString(s) {
		return "a program's value, not text", s
	}
	if len(s) <= errorBytes && isErrorMessage(s) {
		return "an error message", s
	}
	// A long text counts only if it is a single paragraph that starts like an error message.
	if len(s) > errorBytes && !strings.Contains(s, "\n\n") && isErrorMessage(head(s, labelBytes)) && !explains(strings.ToLower(s)) {
		return "an error message", s
	}
	return "", ""
}

var (
	missingValues = []string{"None", "null", "undefined", "nil", "<nil>", "NaN", "[object Object]", "[object Promise]", "$ERROR$", "ERROR", "Error", "EOF"}
	objectAddress = lazy.Compile(`^<.* at 0x[0-9a-fA-F]+>$`)
	errorPage     = lazy.Compile(`(?is)<(?:title|h1)>\s*([^<]*\b(?:[45]\d\d:? (?:` + statusReasons + `)|error [45]\d\d|\| 5\d\d: )[^<]*|(?:` + statusReasons + `|error))<`)
	stackFrame    = lazy.Compile(`^(?:\s+at \S.*(?::\d+\)?|\))$|\s+File ".*", line \d|goroutine \d+ \[|\s+\S+\.go:\d+|\s+from \S+:\d+:in |thread '.*' panicked at )`)
)

// isErrorBody reports whether s is a JSON error response, with no content besides the error and its metadata.
func isErrorBody(s string) bool {
	if len(s) > 8*errorBytes || !strings.HasPrefix(s, "{") && !strings.HasPrefix(s, "[") {
		return false
	}
	if strings.HasPrefix(s, "{'error': {") || strings.HasPrefix(s, "{'type': 'error'") {
		return true
	}
	var body map[string]any
	if inner, ok := strings.CutPrefix(s, "["); ok {
		s = strings.TrimSuffix(inner, "]")
	}
	if json.Unmarshal([]byte(s), &body) != nil {
		return false
	}
	failed := false
	for key, value := range body {
		message, _ := value.(string)
		switch strings.ToLower(strings.ReplaceAll(key, "_", "")) {
		case "error", "errormessage":
			object, _ := value.(map[string]any)
			failed = failed || len(object) > 0 || value == true || message != "" && !strings.EqualFold(message, "none")
		case "type", "object", "status", "statuscode", "code":
			number, _ := value.(float64)
			failed = failed || len(body) > 1 && (message == "error" || number >= 400 && number < 600)
		case "message", "detail":
			failed = failed || len(message) <= errorBytes && opensWithFault(strings.ToLower(message))
		case "requestid", "param", "details", "errortype", "errordescription", "success", "ok", "path", "timestamp", "title", "stacktrace", "userid":
		default:
			return false
		}
	}
	return failed
}

// stackTrace finds frames that start near the top, outside code, with no explanation after them.
func stackTrace(s string) (cause string, ok bool) {
	var number, frames int
	var last string
	python := false
	for line := range strings.Lines(s) {
		line = strings.TrimRight(line, "\r\n")
		indented := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
		switch number++; {
		case frames == 0 && number > 10, strings.Contains(line, "```"):
			return "", false
		case strings.HasSuffix(line, "Traceback (most recent call last):"):
			frames, python = frames+1, true
		case (indented || strings.HasPrefix(line, "goroutine ") || strings.HasPrefix(line, "thread '")) && stackFrame().MatchString(head(line, 300)):
			frames++
		case indented || line == "":
		case frames > 0 && explains(strings.ToLower(line)):
			return "", false
		case frames == 0 && (cause == "" || errorLabel().MatchString(head(line, labelBytes))):
			cause = line
		default:
			last = line
		}
	}
	switch {
	case python && last != "":
		cause = last
	case cause == "":
		cause = s
	}
	// One line that opens with "at" may be prose.
	return cause, python || frames > 1 || frames == 1 && (strings.HasPrefix(s, "thread '") || errorLabel().MatchString(head(cause, labelBytes)))
}

// isErrorMessage judges a short text by how it opens, and by how each part after a colon does.
func isErrorMessage(s string) bool {
	lower := strings.ToLower(strings.ReplaceAll(s, "’", "'"))
	if explains(lower) || strings.Contains(s, "```") || strings.HasPrefix(s, "{") || strings.HasPrefix(s, "`") || strings.HasPrefix(s, `"`) {
		return false
	}
	bare := strings.TrimLeftFunc(head(s, labelBytes), func(r rune) bool {
		return r != '[' && r != '$' && r != '-' && r != '#' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	if errorLabel().MatchString(bare) || opensWithFault(strings.ToLower(bare)) || isApology(lower) || isOutageNotice(lower) {
		return true
	}
	if strings.Contains(lower, "\ntroubleshooting url: ") {
		return true
	}
	line, _, _ := strings.Cut(lower, "\n")
	for _, mark := range machineMarks {
		if at := strings.Index(line, mark); at >= 0 && (!insideQuotes(line, at) || strings.Contains(line[:at], ": ")) && strings.Count(line[:at], "`")%2 == 0 {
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
	return faultOpening().MatchString(head(lower, labelBytes)) || len(lower) < labelBytes && wholeFault().MatchString(lower)
}

// isApology finds an application's "something went wrong": as its first words, or after saying sorry.
func isApology(lower string) bool {
	for _, phrase := range apologies {
		at := strings.Index(lower, phrase)
		if at < 0 || at > labelBytes {
			continue
		}
		before, after := lower[:at], lower[at+len(phrase):]
		opens := strings.TrimFunc(before, func(r rune) bool { return !unicode.IsLetter(r) }) == "" || len(before) <= 60 && containsOne(before, sorryWords)
		brief := len([]rune(after)) <= 24 || len(after) <= 160 && containsOne(after, requestWords) || strings.HasPrefix(after, ":") || strings.HasPrefix(after, "：")
		if opens && (brief || strings.Contains(head(after, 50), "request: ")) {
			return true
		}
	}
	return false
}

// isOutageNotice finds one short line that says that a service is down, and to come back later.
func isOutageNotice(lower string) bool {
	return weight(lower) <= 150 && !strings.Contains(lower, "\n") && !strings.HasPrefix(lower, "if ") && !strings.HasSuffix(lower, "?") &&
		containsOne(lower, laterWords) && containsOne(lower, outageWords)
}
