package validate

import (
	"fmt"

	"github.com/org/llm-e2e-action/internal/classify"
)

const errorBytes = 2000

var errorOpening = lazy(`(?i)^\s*(?:\w*error|exception|panic|fatal):`)

// NotError fails an answer that is an error message, or has one of the application's own fallback phrases.
func NotError(fallbackPhrases ...string) Check {
	list, err := newPhraseList(fallbackPhrases)
	if err != nil {
		return misconfigured("not_error", err)
	}
	return onText("not_error", func(s string) error {
		if errorOpening().MatchString(s) {
			kind, _ := classify.ErrorText(head(s, errorBytes))
			return systemError{kind, fmt.Sprintf("the answer is an error message: %s", opening(s))}
		}
		return list.forbid(s)
	})
}

// NotErrorName is the name on the findings of NotError.
const NotErrorName = "not_error"
