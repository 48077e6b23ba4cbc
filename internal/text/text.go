// Package text cleans, shortens and formats strings for people to read.
package text

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var terminalEscape = regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))`)

// Decode turns a file's bytes into UTF-8. It drops a byte order mark, and converts UTF-16 that has one.
func Decode(data []byte) ([]byte, error) {
	decoded, _, err := transform.Bytes(encodings.BOMOverride(transform.Nop), data)
	return decoded, err
}

// WithoutEscapes drops a terminal's colour codes and other escape sequences.
func WithoutEscapes(s string) string {
	if !strings.Contains(s, "\x1b") {
		return s
	}
	return terminalEscape.ReplaceAllString(s, "")
}

// Clean makes untrusted text fit to display and legal in XML. It drops colour codes, turns every line ending into LF,
// and puts U+FFFD for invalid UTF-8, bidi overrides and control characters other than LF and tab.
func Clean(s string) string {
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
	}, strings.ReplaceAll(WithoutEscapes(s), "\r\n", "\n"))
}

// OneLine is [Clean] with each run of white space reduced to one space.
func OneLine(s string) string { return strings.Join(strings.Fields(Clean(s)), " ") }
