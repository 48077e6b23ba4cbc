package redact

import (
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/text"
)

// hints tell quickly that a text holds no escaped secret. No encoder escapes an ASCII letter or digit, so the longest
// run of those in a secret is there to see under any escaping.
type hints struct {
	long  *index
	short []string
}

func newHints(secrets []string) hints {
	// An ellipsis may have taken the place of the run, and Basic credentials need not be a known secret.
	short := []string{text.Ellipsis, "...", basicHint}
	var long []string
	for _, secret := range secrets {
		longest := ""
		for run := range strings.FieldsFuncSeq(secret, mayBeEscaped) {
			if len(run) > len(longest) {
				longest = run
			}
		}
		switch {
		case longest == secret:
		case len(longest) >= shortestSecret:
			long = append(long, longest)
		case !slices.Contains(short, longest):
			short = append(short, longest)
		}
	}
	return hints{newIndex(long), short}
}

func mayBeEscaped(r rune) bool {
	return (r < '0' || r > '9') && (r < 'A' || r > 'Z') && (r < 'a' || r > 'z')
}

func (h hints) in(s string) bool {
	return slices.ContainsFunc(h.short, func(hint string) bool { return strings.Contains(s, hint) }) || len(h.long.whole(s)) > 0
}
