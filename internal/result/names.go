package result

import (
	"fmt"
	"regexp"
	"strings"
)

// Covers reports whether a user's pattern matches a test's name or one of its parents, so that ^TestTable$ reaches its
// subtests.
func Covers(pattern *regexp.Regexp, name string) bool {
	for !pattern.MatchString(name) {
		slash := strings.LastIndexByte(name, '/')
		if slash < 0 {
			return false
		}
		name = name[:slash]
	}
	return true
}

// Names hands out test names that are unique within their suites. Two executions under one name, say with two models,
// are two tests: a pass of one must not clear a failure of the other.
type Names map[TestID]int

// Claim returns name, or from the second claim on "name (2)", "name (3)" and so on.
func (n Names) Claim(suite, name string) string {
	id := TestID{suite, name}
	if n[id]++; n[id] == 1 {
		return name
	}
	for n[id.Copy(n[id])] > 0 {
		n[id]++
	}
	numbered := id.Copy(n[id])
	n[numbered] = 1
	return numbered.Name
}

// Distinct is [Names.Claim] for a list that is known whole, in which no copy takes the name of a later test.
func Distinct(tests []TestID) []string {
	taken, seen := make(Names, len(tests)), make(map[TestID]bool, len(tests))
	for _, id := range tests {
		taken[id] = 1
	}
	names := make([]string, len(tests))
	for i, id := range tests {
		if names[i] = id.Name; seen[id] {
			names[i] = taken.Claim(id.Suite, id.Name)
		}
		seen[id] = true
	}
	return names
}

// Copy names the nth test that goes by id, from 2.
func (id TestID) Copy(nth int) TestID { return TestID{id.Suite, fmt.Sprintf("%s (%d)", id.Name, nth)} }
