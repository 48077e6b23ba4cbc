package classify

import (
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
)

// ErrorText gives the kind of a text that is known to be an error message.
func ErrorText(message string) (result.Kind, bool) {
	return result.Connection, strings.Contains(message, "connection refused")
}

// Status gives the kind of an HTTP status that no model's answer can cause.
func Status(code int) (result.Kind, bool) {
	switch {
	case code == 401, code == 403:
		return result.Auth, true
	case code == 408:
		return result.Timeout, true
	case code == 429:
		return result.RateLimit, true
	case code >= 500 && code <= 599:
		return result.Server, true
	}
	return "", false
}
