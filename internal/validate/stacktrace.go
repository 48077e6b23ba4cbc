package validate

import (
	"strings"

	"github.com/org/llm-e2e-action/internal/text/lazy"
)

var stackFrame = lazy.Compile(`^(?:\s+at \S.*(?::\d+\)?|\))$|\s+File ".*", line \d|goroutine \d+ \[|\s+\S+\.go:\d+|` +
	`\s+from \S+:\d+:in |thread '.*' panicked at )`)

// stackTrace finds frames that start near the top, outside code, with no explanation after them.
func stackTrace(s string) (cause string, ok bool) {
	var number, frames int
	var last string
	python := false
	for line := range strings.Lines(s) {
		line = strings.TrimRight(line, "\r\n")
		indented := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
		switch number++; {
		case frames == 0 && number > 10, strings.Contains(line, "```"):
			return "", false
		case strings.HasSuffix(line, "Traceback (most recent call last):"):
			frames, python = frames+1, true
		case (indented || strings.HasPrefix(line, "goroutine ") || strings.HasPrefix(line, "thread '")) &&
			stackFrame().MatchString(head(line, 300)):
			frames++
		case indented || line == "":
		case frames > 0 && explains(strings.ToLower(line)):
			return "", false
		case frames == 0 && (cause == "" || errorLabel().MatchString(head(line, labelBytes))):
			cause = line
		default:
			last = line
		}
	}
	switch {
	case python && last != "":
		cause = last
	case cause == "":
		cause = s
	}
	// One line that opens with "at" may be prose.
	return cause, python || frames > 1 ||
		frames == 1 && (strings.HasPrefix(s, "thread '") || errorLabel().MatchString(head(cause, labelBytes)))
}
