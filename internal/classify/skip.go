package classify

import (
	"slices"

	"github.com/org/llm-e2e-action/internal/result"
)

// Skip gives the kind of the system error for which a test skipped itself, if its calls or its reason show one.
func Skip(attempt result.Attempt) (result.Kind, bool) {
	if i := slices.IndexFunc(attempt.Calls, result.Call.Unhealed); i >= 0 {
		return attempt.Calls[i].Fault, true
	}
	return systemKind(attempt.Message)
}
