package junit

import (
	"slices"

	"github.com/org/llm-e2e-action/internal/result"
)

// joinGoRetries joins the testcases that gotestsum --rerun-fails writes for one test. Names are unique in a Go package,
// so a repeat is the same test; but it is a retry only after a failure, and -count repeats tests too.
func joinGoRetries(cases []Case) []Case {
	repeats, parents := map[result.TestID][]Case{}, map[string]bool{}
	for _, c := range cases {
		repeats[c.ID()] = append(repeats[c.ID()], c)
		for i := range len(c.Name) {
			if c.Name[i] == '/' {
				parents[c.Name[:i]] = true
			}
		}
	}
	var joined []Case
	for _, c := range cases {
		runs := repeats[c.ID()]
		delete(repeats, c.ID())
		failures := 0
		for failures < len(runs) && runs[failures].Status.Red() {
			failures++
		}
		rest := runs[failures:]
		// A parent runs once more for each subtest that is retried.
		if failures == 0 || len(rest) > 1 && !parents[c.Name] ||
			slices.ContainsFunc(rest, func(c Case) bool { return c.Status != result.Passed }) {
			joined = append(joined, runs...)
			continue
		}
		for _, run := range runs[1:] {
			c.Attempts, c.Status = append(c.Attempts, run.Attempts...), run.Status
		}
		if c.Status == result.Passed {
			c.Status = result.Flaky
		}
		joined = append(joined, c)
	}
	return joined
}
