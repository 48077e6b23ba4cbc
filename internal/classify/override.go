package classify

import (
	"regexp"
	"slices"

	"github.com/org/llm-e2e-action/internal/result"
)

// Patterns are the user's corrections to the rules.
type Patterns struct {
	Assertion, System []*regexp.Regexp
}

// Apply overrules verdict if a pattern matches the failure's text. Where both
// lists match, the system error wins: it is the choice that cannot hide one.
func (p Patterns) Apply(verdict Verdict, failure string) Verdict {
	matches := func(pattern *regexp.Regexp) bool {
		return pattern.MatchString(failure) || pattern.MatchString(verdict.Message)
	}
	switch {
	case verdict.Kind.Fatal():
	case slices.ContainsFunc(p.System, matches):
		if verdict.Kind == result.Assertion {
			verdict.Kind, verdict.Rule = result.Unknown, "system_pattern"
		}
	case verdict.Kind != result.Assertion && slices.ContainsFunc(p.Assertion, matches):
		verdict.Kind, verdict.Rule = result.Assertion, "assertion_pattern"
	}
	return verdict
}
