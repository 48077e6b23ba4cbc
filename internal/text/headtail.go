package text

import "unicode/utf8"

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
	kept  []byte
}

// Write never fails.
func (b *Buffer) Write(p []byte) (int, error) {
	b.Add(string(p))
	return len(p), nil
}

// Add appends s.
func (b *Buffer) Add(s string) {
	b.kept = append(b.kept, s...)
	if len(b.kept) > 4*b.Limit {
		b.kept = append(b.kept[:b.Limit], b.kept[len(b.kept)-b.Limit:]...)
	}
}

func (b *Buffer) String() string { return HeadTail(string(b.kept), b.Limit) }
