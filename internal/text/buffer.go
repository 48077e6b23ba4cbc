package text

// A Buffer keeps the head and the tail of any amount of output.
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
