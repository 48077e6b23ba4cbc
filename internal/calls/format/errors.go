package format

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// These bound an error's message, in characters. A provider's own message is worth more than the start of a web page.
const (
	messageLimit = 1000
	excerptLimit = 200
)

// ErrorMessage returns the provider's type or code and its message from the body of a response that is not 2xx.
// If the body has neither, it returns the start of the text on one line.
func ErrorMessage(body []byte) string {
	text := trimStart(string(body))
	if shape := shapeOf(text); shape != cutDocument {
		for e := range shape.events(text) {
			if message := cmp.Or(e.reportedError(), describeError(e.Result)); message != "" {
				return detach(message)
			}
		}
	}
	return detach(excerpt(text, excerptLimit))
}

// reportedError returns the error that an event reports, if any. Healthy events may have an error that is null or
// empty, and a message or a code of their own.
func (e event) reportedError() string {
	if message := describeError(e.Get("error")); message != "" {
		return message
	}
	if e.kind() == "error" || e.Get("object").Str == "error" {
		return cmp.Or(describeError(e.Result), excerpt(e.plain+e.Raw, excerptLimit))
	}
	return ""
}

// describeError returns "code: message", or the one of them that is there.
func describeError(value gjson.Result) string {
	if !value.IsObject() {
		return excerpt(value.Str, messageLimit)
	}
	message := cmp.Or(value.Get("message").Str, value.Get("Message").Str, textOrJSON(value.Get("detail")))
	kind := value.Get("type").Str
	if kind == "error" {
		kind = ""
	}
	// A word says more than a number, which mostly repeats the HTTP status.
	code := value.Get("code")
	label := cmp.Or(code.Str, value.Get("status").Str, kind)
	if label == "" && code.Num != 0 {
		label = code.Raw
	}
	if label != "" && message != "" {
		label += ": "
	}
	return excerpt(label+message, messageLimit)
}

// excerpt returns at most limit characters of text, on one line.
func excerpt(text string, limit int) string {
	var line []rune
	for word := range strings.FieldsSeq(text) {
		if len(line) > 0 {
			line = append(line, ' ')
		}
		for _, r := range word {
			if len(line) >= limit {
				return strings.TrimSpace(string(line)) + "…"
			}
			line = append(line, r)
		}
	}
	return string(line)
}
