package validate

import (
	"strings"

	"github.com/org/llm-e2e-action/internal/text"
)

const (
	excerptBytes = 120
	contextBytes = 40
)

// opening quotes the start of s.
func opening(s string) string { return quote(strings.TrimSpace(s), excerptBytes) }

func quote(s string, limit int) string {
	return `"` + text.Line(s, limit) + `"`
}

// around quotes s[start:end] with what surrounds it.
func around(s string, start, end int) string {
	from := text.RuneStart(s, max(0, start-contextBytes))
	to := text.RuneStart(s, min(len(s), end+contextBytes, start+excerptBytes))
	shown := text.OneLine(s[from:to])
	if from > 0 {
		shown = text.Ellipsis + shown
	}
	if to < len(s) {
		shown += text.Ellipsis
	}
	return `"` + shown + `"`
}

// head returns at most the first n bytes of s, in whole characters.
func head(s string, n int) string { return s[:text.RuneStart(s, min(n, len(s)))] }

// lastBytes returns about the last n bytes of s, in whole characters.
func lastBytes(s string, n int) string { return s[text.RuneStart(s, max(0, len(s)-n)):] }

// insideQuotes reports whether s[at] follows an open quotation mark nearby on its line.
func insideQuotes(s string, at int) bool {
	before := s[max(0, at-2*excerptBytes):at]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	open := func(left, right string) bool {
		return strings.LastIndex(before, left) > strings.LastIndex(before, right)
	}
	return strings.Count(before, `"`)%2 == 1 || open("“", "”") || open("«", "»") || open("「", "」")
}
