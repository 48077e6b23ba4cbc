package result

import "fmt"

// Names hands out test names that are unique within their suites. Two
// executions under one name, say with two models, are two tests: a pass of one
// must not clear a failure of the other.
type Names map[[2]string]int

// Claim returns name, or from the second claim on "name (2)", "name (3)" and so on.
func (n Names) Claim(suite, name string) string {
	key := [2]string{suite, name}
	if n[key]++; n[key] == 1 {
		return name
	}
	return n.Claim(suite, fmt.Sprintf("%s (%d)", name, n[key]))
}
