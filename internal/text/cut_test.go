package text

import (
	"strconv"
	"strings"
	"testing"
)

func TestBufferKeepsWhatHeadTailWould(t *testing.T) {
	buffer, all := Buffer{Limit: 200}, strings.Builder{}
	for i := range 2000 {
		piece := strconv.Itoa(i) + strings.Repeat("é", i%700)
		buffer.Add(piece)
		all.WriteString(piece)
		if got, want := buffer.String(), HeadTail(all.String(), 200); got != want || len(strings.Join(buffer.pieces, "")) > 800 {
			t.Fatalf("after %d pieces: %q in %d bytes, want %q", i, got, len(strings.Join(buffer.pieces, "")), want)
		}
	}
}
