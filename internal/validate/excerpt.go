package validate

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/org/llm-e2e-action/internal/text"
)

const (
	excerptBytes = 120
	contextBytes = 40
)

// opening quotes the start of s.
func opening(s string) string { return quote(strings.TrimSpace(s), excerptBytes) }

func quote(s string, limit int) string {
	return `"` + text.Clip(text.OneLine(head(s, 8*limit)), limit) + `"`
}

// around quotes s[start:end] with what surrounds it.
func around(s string, start, end int) string {
	from := runeStart(s, max(0, start-contextBytes))
	to := runeStart(s, min(len(s), end+contextBytes, start+excerptBytes))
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
func head(s string, n int) string { return s[:runeStart(s, min(n, len(s)))] }

// lastBytes returns about the last n bytes of s, in whole characters.
func lastBytes(s string, n int) string { return s[runeStart(s, max(0, len(s)-n)):] }

// runeStart moves i back to the start of its character.
func runeStart(s string, i int) int {
	for back := 1; back < utf8.UTFMax && i > 0 && i < len(s) && !utf8.RuneStart(s[i]); back++ {
		i--
	}
	return i
}

// lazy compiles a pattern on first use, to keep it out of every program's startup.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// insideQuotes reports whether s[at] follows an open quotation mark nearby on its line.
func insideQuotes(s string, at int) bool {
	before := s[max(0, at-2*excerptBytes):at]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	open := func(left, right string) bool {
		return strings.LastIndex(before, left) > strings.LastIndex(before, right)
	}
	return strings.Count(before, `"`)%2 == 1 || open("“", "”") || open("«", "»") || open("「", "」")
}
