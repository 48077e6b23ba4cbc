package gotest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// A filter is a -run or -skip pattern as package testing reads it: a list of
// alternatives, each with one expression for every level of a test's name.
type filter [][]string

func parseFilter(pattern string) filter {
	if pattern == "" {
		return nil
	}
	var alternatives filter
	var levels []string
	brackets, parens, start := 0, 0, 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '[':
			brackets++
		case c == ']':
			brackets = max(brackets-1, 0)
		case brackets > 0:
		case c == '(':
			parens++
		case c == ')':
			parens--
		case parens == 0 && (c == '/' || c == '|'):
			levels, start = append(levels, pattern[start:i]), i+1
			if c == '|' {
				alternatives, levels = append(alternatives, levels), nil
			}
		}
	}
	return append(alternatives, append(levels, pattern[start:]))
}

func (f filter) String() string {
	alternatives := make([]string, len(f))
	for i, levels := range f {
		alternatives[i] = strings.Join(levels, "/")
	}
	return strings.Join(alternatives, "|")
}

// grouped joins neighbours that differ only in their last name. Package
// testing compiles every alternative anew for every test that it starts.
func (f filter) grouped() (groups filter) {
	for start, end := 0, 0; start < len(f); start = end {
		last := len(f[start]) - 1
		var names []string
		for end = start; end < len(f) && siblings(f[start], f[end]); end++ {
			names = append(names, f[end][last][len("^"):len(f[end][last])-len("$")])
		}
		levels := f[start]
		if end = max(end, start+1); len(names) > 1 {
			levels = append(slices.Clone(levels[:last]), "^(?:"+strings.Join(names, "|")+")$")
		}
		groups = append(groups, levels)
	}
	return groups
}

// exactLevel is a level as [exactly] writes it. A user's may mean something else inside a group.
var exactLevel = lazy.Compile(`^\^(?:[^\\.+*?()|\[\]{}^$]|\\[[:punct:]])*\$$`)

func siblings(a, b []string) bool {
	last := len(a) - 1
	return len(b) == len(a) && slices.Equal(a[:last], b[:last]) &&
		exactLevel().MatchString(a[last]) && exactLevel().MatchString(b[last])
}

// exactly matches the named test, and so its subtests, but nothing else.
func exactly(name string) []string {
	levels := strings.Split(name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return levels
}

// narrow returns the part of a -run filter that selects within one top-level
// test, so that a retry keeps the user's choice of subtests.
func (f filter) narrow(top string) filter {
	if f == nil {
		return filter{exactly(top)}
	}
	var narrowed filter
	for _, levels := range f {
		if matchesLevel(levels[0], top) {
			narrowed = append(narrowed, append(exactly(top), levels[1:]...))
		}
	}
	return narrowed
}

// skips reports whether a -skip filter leaves out a whole top-level test.
func (f filter) skips(top string) bool {
	for _, levels := range f {
		if matchesLevel(levels[0], top) {
			return len(levels) == 1
		}
	}
	return false
}

func matchesLevel(expression, name string) bool {
	matched, _ := regexp.MatchString(expression, name)
	return matched
}
