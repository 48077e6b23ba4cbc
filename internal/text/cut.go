package text

import (
	"strings"
	"unicode/utf8"
)

// Ellipsis marks every place where text was cut.
const Ellipsis = "…"

// Clip returns the start of s in at most limit bytes, the ellipsis included.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if limit < len(Ellipsis) {
		return ""
	}
	return s[:RuneStart(s, limit-len(Ellipsis))] + Ellipsis
}

// RuneStart moves i back to the start of the character that it points into.
func RuneStart(s string, i int) int {
	for back := 0; back < utf8.UTFMax-1 && i > 0 && i < len(s) && !utf8.RuneStart(s[i]); back++ {
		i--
	}
	return i
}

// Line is untrusted text on one line of at most limit bytes.
func Line(s string, limit int) string {
	// Cleaning shrinks text, so keep plenty, but do not clean megabytes to show a line.
	return Clip(OneLine(Clip(s, 16*limit)), limit)
}

// FirstLine is s up to its first line break.
func FirstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

// LastLine is the last line of s that is not blank, without white space around it.
func LastLine(s string) string {
	s = strings.TrimSpace(s)
	return strings.TrimSpace(s[strings.LastIndexByte(s, '\n')+1:])
}
