package prices

import (
	"regexp"
	"slices"
	"strings"
)

// A rule matches a text that passes every test of one of its alternatives.
type rule [][]test

// A test compares a text in the way that its sign names: = equals, ^ starts with, $ ends with, * contains,
// ~ matches an expression, and ! does not match one.
type test struct {
	sign    byte
	text    string
	pattern *regexp.Regexp
}

// parseRule reads alternatives whose tests are joined by " && ".
func parseRule(alternatives []string) rule {
	r := make(rule, len(alternatives))
	for i, alternative := range alternatives {
		for field := range strings.SplitSeq(alternative, " && ") {
			t := test{sign: field[0], text: field[1:]}
			if t.sign == '~' || t.sign == '!' {
				t.pattern = regexp.MustCompile(t.text)
			}
			r[i] = append(r[i], t)
		}
	}
	return r
}

func (r rule) matches(text string) bool {
	return slices.ContainsFunc(r, func(tests []test) bool {
		return !slices.ContainsFunc(tests, func(t test) bool { return !t.passes(text) })
	})
}

func (t test) passes(text string) bool {
	switch t.sign {
	case '=':
		return text == t.text
	case '^':
		return strings.HasPrefix(text, t.text)
	case '$':
		return strings.HasSuffix(text, t.text)
	case '*':
		return strings.Contains(text, t.text)
	}
	return t.pattern.MatchString(text) == (t.sign == '~')
}
