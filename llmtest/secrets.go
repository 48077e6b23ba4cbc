package llmtest

import (
	"os"
	"regexp"
	"strings"

	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/text"
)

// A masked answer has its secrets removed. The runner masks too, but it sees
// text only after it was cut, and never a key that the test process loaded itself.
type masked struct {
	redactor         redact.Redactor
	original, answer string
}

func mask(answer string) masked {
	redactor := redact.New(os.Environ())
	return masked{redactor, answer, redactor.String(answer)}
}

var cutWord = regexp.MustCompile(`[^\s"…]*…[^\s"…]*`)

// reason masks a check's reason, whose excerpt of the answer may end in the middle of a secret.
func (m masked) reason(reason string) string {
	reason = m.redactor.String(reason)
	if m.answer == m.original {
		return reason
	}
	return cutWord.ReplaceAllStringFunc(reason, func(cut string) string {
		parts := strings.Split(cut, text.Ellipsis)
		for i, part := range parts {
			if strings.Contains(m.original, part) && !strings.Contains(m.answer, part) {
				parts[i] = redact.Mask
			}
		}
		return strings.Join(parts, text.Ellipsis)
	})
}
