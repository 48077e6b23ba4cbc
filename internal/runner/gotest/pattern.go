package gotest

import (
	"regexp"
	"slices"
	"strings"
)

// patternLimit keeps a -run and a -skip together under the 32 KiB that
// Windows allows a command line.
const patternLimit = 14 << 10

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

// grouped joins neighbours that differ only in their last level. Package
// testing compiles every alternative anew for every test that it starts.
func (f filter) grouped() (groups filter) {
	for start, end := 0, 0; start < len(f); start = end {
		var lasts []string
		for end = start; end < len(f) && siblings(f[start], f[end]); end++ {
			lasts = append(lasts, f[end][len(f[end])-1])
		}
		levels := f[start]
		if end = max(end, start+1); len(lasts) > 1 {
			levels = append(slices.Clone(levels[:len(levels)-1]), "(?:"+strings.Join(lasts, "|")+")")
		}
		groups = append(groups, levels)
	}
	return groups
}

// siblings accepts only anchored levels, since a user's may set flags that would reach its neighbours.
func siblings(a, b []string) bool {
	last := len(a) - 1
	anchored := func(level string) bool { return strings.HasPrefix(level, "^") && !strings.Contains(level, "(?") }
	return len(b) == len(a) && slices.Equal(a[:last], b[:last]) && anchored(a[last]) && anchored(b[last])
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

// A selection is the tests that one launch of a package runs.
type selection struct{ run, skip filter }

func (s selection) args() []string {
	return []string{"-run=" + s.run.grouped().String(), "-skip=" + s.skip.grouped().String()}
}

// batches selects top-level tests in as few launches as the command line
// allows. leaveOut names the subtests of each that need not run.
func (s selection) batches(tops []string, leaveOut func(top string) []string) []selection {
	var batches []selection
	runSize, skipSize := patternLimit, 0
	for _, top := range tops {
		run := s.run.narrow(top)
		if run == nil {
			run = filter{exactly(top)}
		}
		if runSize += len(run.String()) + 1; runSize > patternLimit {
			batches = append(batches, selection{skip: append(filter(nil), s.skip...)})
			runSize, skipSize = len(run.String()), 0
		}
		batch := &batches[len(batches)-1]
		batch.run = append(batch.run, run...)
		for _, name := range leaveOut(top) {
			// Past the limit a settled subtest runs again, which costs time but no verdict.
			skip := filter{exactly(name)}
			if skipSize += len(skip.String()) + 1; skipSize <= patternLimit {
				batch.skip = append(batch.skip, skip...)
			}
		}
	}
	return batches
}
