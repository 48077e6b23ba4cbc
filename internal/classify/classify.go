// Package classify tells a failed assertion from a system error, and names the
// rule that said so. Model text can say anything, so the rules go by the
// structure of a failure and never search the whole of its output.
package classify

import "github.com/org/llm-e2e-action/internal/result"

// A Verdict is the cause of one failed attempt.
type Verdict struct {
	Kind result.Kind
	Rule string
	// Message is the reason, without the framework's decoration.
	Message string
	// File and Line are where the deciding failure was raised, as the framework gave them.
	File string
	Line int
}
