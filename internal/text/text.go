// Package text cleans, shortens and formats strings for people to read.
package text

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Ellipsis marks every place where text was cut.
const Ellipsis = "…"

var terminalEscape = regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))`)

// Clean makes untrusted text fit to display and legal in XML. It drops colour
// codes, turns every line ending into LF, and puts U+FFFD for invalid UTF-8,
// bidi overrides and control characters other than LF and tab.
func Clean(s string) string {
	if strings.Contains(s, "\x1b") {
		s = terminalEscape.ReplaceAllString(s, "")
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t':
			return r
		case r == '\r', r == '\u0085', r == '\u2028', r == '\u2029':
			return '\n'
		case unicode.IsControl(r), r == 0xFFFE, r == 0xFFFF, r >= 0x202A && r <= 0x202E, r >= 0x2066 && r <= 0x2069:
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// OneLine is [Clean] with each run of white space reduced to one space.
func OneLine(s string) string { return strings.Join(strings.Fields(Clean(s)), " ") }

// Clip returns the start of s in at most limit bytes, the ellipsis included.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if limit < len(Ellipsis) {
		return ""
	}
	return s[:runeStart(s, limit-len(Ellipsis))] + Ellipsis
}

// HeadTail returns the start and the end of s in at most limit bytes, with a
// line between them that says that some was left out.
func HeadTail(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	const gap = Ellipsis + "\n[middle left out]\n" + Ellipsis
	half := (limit-len(gap))/2 - utf8.UTFMax
	if half <= 0 {
		return Clip(s, limit)
	}
	return s[:runeStart(s, half)] + gap + s[runeStart(s, len(s)-half):]
}

// runeStart moves i back to the start of the character that it points into.
func runeStart(s string, i int) int {
	for back := 0; back < utf8.UTFMax-1 && i > 0 && !utf8.RuneStart(s[i]); back++ {
		i--
	}
	return i
}

// Count writes "1 test" or "2 tests", for nouns whose plural adds an s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Thousands writes a count as 12,345.
func Thousands(n int) string {
	digits := strconv.Itoa(max(0, n))
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Percent writes a fraction in whole percent, and never rounds to 0% or 100%.
func Percent(fraction float64) string {
	switch {
	case fraction > 0 && fraction < 0.005:
		return "under 1%"
	case fraction < 1 && fraction >= 0.995:
		return "over 99%"
	}
	return fmt.Sprintf("%.0f%%", math.Round(100*fraction))
}

// Seconds writes a duration as "40ms", "2.1s", "1m 52s" or "1h 5m".
func Seconds(seconds float64) string {
	whole := int(math.Round(seconds))
	switch {
	case seconds < 0.9995:
		return fmt.Sprintf("%.0fms", 1000*seconds)
	case seconds < 59.95:
		return fmt.Sprintf("%.1fs", seconds)
	case whole < 3600:
		return fmt.Sprintf("%dm %ds", whole/60, whole%60)
	}
	return fmt.Sprintf("%dh %dm", whole/3600, whole%3600/60)
}

// Or writes a list as "a, b or c".
func Or[S ~string](items []S) string {
	var list strings.Builder
	for i, item := range items {
		switch {
		case i == 0:
		case i == len(items)-1:
			list.WriteString(" or ")
		default:
			list.WriteString(", ")
		}
		list.WriteString(string(item))
	}
	return list.String()
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// ShellCommand joins words so that a POSIX shell splits them again as they were.
func ShellCommand(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
