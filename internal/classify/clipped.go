package classify

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/org/llm-e2e-action/internal/text"
)

// clippedText keeps the first and the last lines of a text of any length.
type clippedText struct {
	head, tail []byte
	cut        bool
}

func (c *clippedText) reset() { *c = clippedText{head: c.head[:0], tail: c.tail[:0]} }

func (c *clippedText) addLine(line string) {
	if len(c.tail) == 0 && len(c.head)+min(len(line), 2*keptLine) < keptBytes {
		c.head = appendLine(c.head, line)
		return
	}
	c.tail = appendLine(c.tail, line)
	if len(c.tail) > 2*keptBytes {
		c.tail, c.cut = append(c.tail[:0], lastLines(c.tail)...), true
	}
}

func (c *clippedText) String() string {
	gap, tail := "", lastLines(c.tail)
	if c.cut || len(tail) < len(c.tail) {
		gap = text.Ellipsis + "\n"
	}
	return strings.TrimSuffix(string(c.head)+gap+string(tail), "\n")
}

// lastLines returns the whole lines within the last keptBytes of lines.
func lastLines(lines []byte) []byte {
	if len(lines) <= keptBytes {
		return lines
	}
	_, rest, _ := bytes.Cut(lines[len(lines)-keptBytes:], []byte("\n"))
	return rest
}

func appendLine(lines []byte, line string) []byte {
	if len(line) > 2*keptLine {
		lines = append(lines, text.Clip(line, keptLine)...)
		line = line[len(line)-keptLine:]
		for skipped := 1; skipped < utf8.UTFMax && !utf8.RuneStart(line[0]); skipped++ {
			line = line[1:]
		}
	}
	return append(append(lines, line...), '\n')
}
