package redact

import (
	"strings"

	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

var cutWord = lazy.Compile(`[^\s"…]*…[^\s"…]*`)

// Excerpt masks a text that quotes whole, and may have cut a secret in it too short to be known by itself.
func (r Redactor) Excerpt(excerpt, whole string) string {
	if excerpt = r.String(excerpt); !strings.Contains(excerpt, text.Ellipsis) {
		return excerpt
	}
	masked := r.String(whole)
	if masked == whole {
		return excerpt
	}
	return cutWord().ReplaceAllStringFunc(excerpt, func(cut string) string {
		parts := strings.Split(cut, text.Ellipsis)
		for i, part := range parts {
			if strings.Contains(whole, part) && !strings.Contains(masked, part) {
				parts[i] = Mask
			}
		}
		return strings.Join(parts, text.Ellipsis)
	})
}
