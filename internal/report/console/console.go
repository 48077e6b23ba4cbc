// Package console writes the log. Tests print model output, and the Actions
// runner obeys commands that it finds in the log, so every line passes here.
package console

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/text"
)

// A Stream passes one source of text on in whole lines, without secrets and without workflow commands. It is safe for
// concurrent use.
type Stream struct {
	out      io.Writer
	redactor redact.Redactor
	mu       sync.Mutex
	pending  []byte
}

// NewStream returns a stream to out that masks what redactor knows.
func NewStream(out io.Writer, redactor redact.Redactor) *Stream {
	return &Stream{out: out, redactor: redactor}
}

// A line without an end is broken here, so that memory stays bounded.
const longestLine = 1 << 20

// Write never fails: a closed log must not stop the tests or lose their results.
func (s *Stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	end := bytes.LastIndexAny(p, "\r\n") + 1
	if end > 0 {
		s.emit(string(s.pending) + string(p[:end]))
		s.pending = s.pending[:0]
	}
	if s.pending = append(s.pending, p[end:]...); len(s.pending) > longestLine {
		// The marks let the redactor find the halves of a secret.
		s.emit(string(s.pending) + text.Ellipsis + "\n")
		s.pending = append(s.pending[:0], text.Ellipsis...)
	}
	return len(p), nil
}

// Close ends the last line.
func (s *Stream) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.pending) > 0 {
		s.emit(string(s.pending) + "\n")
		s.pending = nil
	}
	return nil
}

func (s *Stream) emit(lines string) {
	_, _ = io.WriteString(s.out, defuse(s.redactor.String(lines)))
}

// The runner compares text by culture, which ignores invisible characters. So
// they neither hide a command nor serve to break one.
var (
	lineCommand     = regexp.MustCompile(`^([\s\pZ\p{Cf}\p{Cc}]*:)[\p{Cf}\p{Cc}]*:`)
	anywhereCommand = regexp.MustCompile(`#[\p{Cf}\p{Cc}]*#[\p{Cf}\p{Cc}]*\[`)
	maskCommand     = regexp.MustCompile(`(?i)(::add-mask::|##\[add-mask\])[^\r\n]*`)
)

// defuse breaks "::command" at the start of a line and "##[command" anywhere, with a space.
func defuse(lines string) string {
	if strings.Contains(lines, "add-mask") {
		// The command will not be obeyed, so its value must not be shown either.
		lines = maskCommand.ReplaceAllString(lines, "${1}"+redact.Mask)
	}
	var safe strings.Builder
	safe.Grow(len(lines))
	for lines != "" {
		end := strings.IndexAny(lines, "\r\n") + 1
		line := lines[:end]
		if first := strings.TrimLeft(line, " \t"); first[0] == ':' || first[0] < ' ' || first[0] > '~' {
			line = lineCommand.ReplaceAllString(line, "$1 :")
		}
		if strings.Contains(line, "#") {
			line = anywhereCommand.ReplaceAllString(line, "## [")
		}
		safe.WriteString(line)
		lines = lines[end:]
	}
	return safe.String()
}
