// Package lazy compiles regular expressions on first use. The binary starts again for each go, node and check, and
// llmtest is part of every test binary that imports it, so work at start-up is paid many times over.
package lazy

import (
	"regexp"
	"strings"
	"sync"
)

// A Regexp compiles its expression when it is first called.
type Regexp func() *regexp.Regexp

// Compile is [regexp.MustCompile], put off.
func Compile(expression string) Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// AnyOf matches any of the alternatives, in any case.
func AnyOf(alternatives ...string) Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + strings.Join(alternatives, "|")) })
}
