package junit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
)

// A Report is what one JUnit file holds.
type Report struct {
	// Cases may share a suite and a name: those are namesakes, not retries.
	Cases []Case
	// Problems are failures that belong to no testcase.
	Problems []result.Problem
}

// A Case is one test, with the retries that its producer made.
type Case struct {
	Suite, Name string
	Status      result.Status
	// Attempts is never empty.
	Attempts []Attempt
}

// An Attempt is an execution, with the report's own text for its failure.
type Attempt struct {
	result.Attempt
	Failure string
}

// Read returns the tests in a JUnit report from any producer. Namesakes are
// numbered. A failure outside any testcase becomes an errored test, as [Write]
// would put it, or an error if there is no testcase at all.
func Read(r io.Reader) ([]result.Test, error) {
	report, err := Parse(r)
	if err != nil {
		return nil, err
	}
	if len(report.Cases) == 0 && len(report.Problems) > 0 {
		return nil, errors.New(report.Problems[0].Message)
	}
	for _, problem := range report.Problems {
		attempt := result.Attempt{Outcome: result.OutcomeErrored, Kind: problem.Kind, Rule: ruleReport, Message: problem.Message, Output: problem.Output}
		report.Cases = append(report.Cases, Case{problem.Suite, "[problem] " + string(problem.Kind), result.Errored, []Attempt{{Attempt: attempt}}})
	}
	tests := make([]result.Test, len(report.Cases))
	for i, name := range distinctNames(report.Cases) {
		c := report.Cases[i]
		tests[i] = result.Test{Suite: c.Suite, Name: name, Status: c.Status, Attempts: plain(c.Attempts)}
	}
	return tests, nil
}

func plain(attempts []Attempt) []result.Attempt {
	list := make([]result.Attempt, len(attempts))
	for i, attempt := range attempts {
		list[i] = attempt.Attempt
	}
	return list
}

// distinctNames returns each case's name, numbered if its suite already has one like it.
func distinctNames(cases []Case) []string {
	// For each name in use, the number of its latest copy; 0 until its first.
	copies := make(map[[2]string]int, len(cases))
	for _, c := range cases {
		copies[c.key()] = 0
	}
	names := make([]string, len(cases))
	for i, c := range cases {
		names[i] = c.Name
		for copies[c.key()]++; copies[c.key()] > 1; copies[c.key()]++ {
			names[i] = fmt.Sprintf("%s (%d)", c.Name, copies[c.key()])
			if _, taken := copies[[2]string{c.Suite, names[i]}]; !taken {
				break
			}
		}
	}
	return names
}

func (c Case) key() [2]string { return [2]string{c.Suite, c.Name} }

func (c Case) broke() bool { return c.Status.Red() || c.Status == result.Flaky }

// Parse reads a JUnit report. It counts testcase elements, whatever totals the file claims.
func Parse(r io.Reader) (Report, error) {
	document, err := parse(r)
	if err != nil {
		return Report{}, err
	}
	var report Report
	for _, root := range document.children {
		report.addSuite(root, "", root.name == "testsuites" && root.attr("name") == runSuite)
	}
	return report, nil
}

// addSuite reads a suite and those inside it, and reports whether any of them shows a failure.
func (r *Report) addSuite(suite *node, outer string, ours bool) (broke bool) {
	name := cmp.Or(strings.TrimSpace(suite.attr("name")), outer)
	var cases []Case
	var add func(parent *node)
	add = func(parent *node) {
		for _, element := range parent.all("testcase") {
			cases = append(cases, readCase(element, name, ours))
			add(element)
		}
		for _, inner := range parent.all("testsuite", "testsuites") {
			broke = r.addSuite(inner, name, ours) || broke
		}
	}
	add(suite)
	if suite.property("go.version") != "" {
		cases = joinGoRetries(cases)
	}
	r.Cases = append(r.Cases, cases...)
	broke = broke || slices.ContainsFunc(cases, Case.broke)

	for _, element := range suite.all("error", "failure") {
		attempt := failedAttempt(element)
		if attempt.Kind == result.Assertion {
			attempt.Kind = result.Setup
		}
		r.Problems = append(r.Problems, result.Problem{Kind: attempt.Kind, Suite: name, Message: "the suite failed outside any test: " + attempt.Message, Output: attempt.Output})
		broke = true
	}
	if claimed := count(suite.attr("failures")) + count(suite.attr("errors")); claimed > 0 && !broke {
		r.Problems = append(r.Problems, result.Problem{Kind: result.Unknown, Suite: name, Message: fmt.Sprintf("the report's totals count %d as failed, but no testcase shows a failure", claimed)})
		broke = true
	}
	return broke
}

func count(s string) int {
	n, _ := strconv.ParseUint(strings.TrimSpace(s), 10, 30)
	return int(n)
}

// joinGoRetries joins the testcases that gotestsum --rerun-fails writes for one
// test. Names are unique in a Go package, so a repeat is the same test; but it
// is a retry only after a failure, and -count repeats tests too.
func joinGoRetries(cases []Case) []Case {
	repeats, parents := map[[2]string][]Case{}, map[string]bool{}
	for _, c := range cases {
		repeats[c.key()] = append(repeats[c.key()], c)
		for i := range len(c.Name) {
			if c.Name[i] == '/' {
				parents[c.Name[:i]] = true
			}
		}
	}
	var joined []Case
	for _, c := range cases {
		runs := repeats[c.key()]
		delete(repeats, c.key())
		failures := 0
		for failures < len(runs) && runs[failures].Status.Red() {
			failures++
		}
		rest := runs[failures:]
		// A parent runs once more for each subtest that is retried.
		if failures == 0 || len(rest) > 1 && !parents[c.Name] || slices.ContainsFunc(rest, func(c Case) bool { return c.Status != result.Passed }) {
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
