package classify

import (
	"regexp"
	"strings"
	"sync"
)

// A lazyRegexp is compiled when it is first used. The binary also starts as
// the go shim and for every check, and neither classifies anything.
type lazyRegexp func() *regexp.Regexp

func compile(expression string) lazyRegexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// anyOf matches any of the alternatives, in any case.
func anyOf(alternatives ...string) lazyRegexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + strings.Join(alternatives, "|")) })
}
