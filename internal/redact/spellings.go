package redact

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
)

// spellings lists the forms in which a test is likely to print value. Escaped forms are not listed, since encoders
// differ in what they escape; the text is unescaped instead.
func spellings(value string) []string {
	if len(value) < shortestSecret || placeholder.MatchString(value) {
		return nil
	}
	// A query string has a plus for each space.
	forms := []string{value, strings.ReplaceAll(value, " ", "+"), latin1(value)}
	forms = append(forms, inBase64(value)...)
	for line := range strings.Lines(value) {
		forms = append(forms, strings.TrimSpace(line))
	}
	return slices.DeleteFunc(forms, func(form string) bool { return len(form) < shortestSecret })
}

// latin1 gives one byte for each character, as Python's \xe9 and JavaScript's escape do, or "" if one does not fit.
func latin1(value string) string {
	var encoded []byte
	for _, r := range value {
		if r > unicode.MaxLatin1 {
			return ""
		}
		encoded = append(encoded, byte(r))
	}
	return string(encoded)
}

// inBase64 lists what value becomes inside a longer text that is encoded. That depends on its offset modulo three, and
// a character at either end may share its bits with a neighbour.
func inBase64(value string) (forms []string) {
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for offset := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, offset), value...))
			start, end := (8*offset+5)/6, 8*(offset+len(value))/6
			forms = append(forms, encoded[start:end], encoded[start:])
		}
	}
	return forms
}
