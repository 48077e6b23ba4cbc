package redact

import (
	"encoding/hex"
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// An escaping is one way to write a character as several. Each is undone by itself, because a secret may hold what
// another would take for an escape.
type escaping struct {
	lead byte
	// read appends the meaning of the escape at the start of s to buffer. Its length is 0 if there is no escape.
	read func(buffer []byte, s string) (meaning []byte, length int)
}

var escapings = []escaping{{'\\', readBackslash}, {'%', readPercent}, {'&', readEntity}}

// deepestEscaping allows for a URL inside JSON inside a quoted string.
const deepestEscaping = 3

// readBackslash reads the escapes of JSON, and those of string literals in Go, Python and JavaScript.
func readBackslash(buffer []byte, s string) ([]byte, int) {
	if len(s) > 1 && strings.IndexByte(`\/'"`, s[1]) >= 0 {
		return append(buffer, s[1]), 2
	}
	if high := codeUnit(s); utf16.IsSurrogate(high) {
		if r := utf16.DecodeRune(high, codeUnit(s[6:])); r != utf8.RuneError {
			return utf8.AppendRune(buffer, r), 12
		}
	}
	switch r, multibyte, rest, err := strconv.UnquoteChar(s, 0); {
	case err != nil:
		return buffer, 0
	case multibyte:
		return utf8.AppendRune(buffer, r), len(s) - len(rest)
	default:
		return append(buffer, byte(r)), len(s) - len(rest)
	}
}

// codeUnit is the value of the \uXXXX at the start of s, or 0.
func codeUnit(s string) rune {
	if len(s) < 6 || s[:2] != `\u` {
		return 0
	}
	unit, _ := strconv.ParseUint(s[2:6], 16, 16)
	return rune(unit)
}

func readPercent(buffer []byte, s string) ([]byte, int) {
	if len(s) >= 3 {
		if meaning, err := hex.AppendDecode(buffer, []byte(s[1:3])); err == nil {
			return meaning, 3
		}
	}
	return buffer, 0
}

func readEntity(buffer []byte, s string) ([]byte, int) {
	const longest = len("&#x10FFFF;")
	entity := s[:strings.IndexByte(s[:min(len(s), longest)], ';')+1]
	if meaning := html.UnescapeString(entity); meaning != entity {
		return append(buffer, meaning...), len(entity)
	}
	return buffer, 0
}

// each visits the escapes in s whose meaning starts with a wanted byte. Leaving the others spares most texts a second
// search.
func (e escaping) each(s string, wanted *[256]bool, visit func(escape span, meaning []byte)) {
	var meaning []byte
	for at, length := 0, 0; ; at += max(length, 1) {
		skipped := strings.IndexByte(s[at:], e.lead)
		if skipped < 0 {
			return
		}
		at += skipped
		if meaning, length = e.read(meaning[:0], s[at:]); length > 0 && wanted[meaning[0]] {
			visit(span{at, at + length}, meaning)
		}
	}
}

// undo returns s without this escaping, and whether that changed it.
func (e escaping) undo(s string, wanted *[256]bool) (string, bool) {
	var plain strings.Builder
	done := 0
	e.each(s, wanted, func(escape span, meaning []byte) {
		if done == 0 {
			plain.Grow(len(s))
		}
		plain.WriteString(s[done:escape.start])
		plain.Write(meaning)
		done = escape.end
	})
	if done == 0 {
		return s, false
	}
	plain.WriteString(s[done:])
	return plain.String(), true
}

// locate moves spans from what [escaping.undo] made of s to their places in s.
func (e escaping) locate(spans []span, s string, wanted *[256]bool) {
	ends := make([]*int, 0, 2*len(spans))
	for i := range spans {
		ends = append(ends, &spans[i].start, &spans[i].end)
	}
	slices.SortFunc(ends, func(a, b *int) int { return *a - *b })
	shrunk := 0
	e.each(s, wanted, func(escape span, meaning []byte) {
		for ; len(ends) > 0 && *ends[0]+shrunk <= escape.start; ends = ends[1:] {
			*ends[0] += shrunk
		}
		shrunk += escape.end - escape.start - len(meaning)
	})
	for _, end := range ends {
		*end += shrunk
	}
}
