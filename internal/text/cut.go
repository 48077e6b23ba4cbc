package text

import (
	"strings"
	"unicode/utf8"
)

// Gap is the line that [HeadTail] puts between a head and a tail.
const Gap = "[middle left out]"

// HeadTail returns the start and the end of s in at most limit bytes.
func HeadTail(s string, limit int) string {
	return keepEnds(s, limit, Ellipsis+"\n"+Gap+"\n"+Ellipsis)
}

// Elide is [HeadTail] for use within a line: only an ellipsis marks the gap.
func Elide(s string, limit int) string { return keepEnds(s, limit, Ellipsis) }

func keepEnds(s string, limit int, gap string) string {
	half := (limit-len(gap))/2 - utf8.UTFMax
	if len(s) <= limit || half <= 0 {
		return Clip(s, limit)
	}
	return s[:RuneStart(s, half)] + gap + s[RuneStart(s, len(s)-half):]
}

// A Buffer is [HeadTail] for output that arrives in pieces. Its memory is bounded.
type Buffer struct {
	// Limit is the most bytes that String returns.
	Limit int
	// pieces are joined late, as most output belongs to tests that pass and is never read.
	pieces []string
	size   int
}

// Write never fails.
func (b *Buffer) Write(p []byte) (int, error) {
	b.Add(string(p))
	return len(p), nil
}

// Add appends s.
func (b *Buffer) Add(s string) {
	if s == "" {
		return
	}
	if b.pieces, b.size = append(b.pieces, s), b.size+len(s); b.size > 4*b.Limit {
		all := strings.Join(b.pieces, "")
		b.pieces, b.size = []string{all[:b.Limit] + all[b.size-b.Limit:]}, 2*b.Limit
	}
}

func (b *Buffer) String() string { return HeadTail(strings.Join(b.pieces, ""), b.Limit) }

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
