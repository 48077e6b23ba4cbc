package junit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
)

// A Report is what one JUnit file holds.
type Report struct {
	// Cases may share a suite and a name. They are then different tests, not retries.
	Cases []Case
	// Problems are failures that belong to no testcase.
	Problems []result.Problem
}

// A Case is one test, with the retries that its producer made.
type Case struct {
	Suite, Name string
	// Status is [result.Failed] for a case that went wrong in any way, since its attempts are not classified yet.
	// Only a case that we wrote ourselves is restored with its exact status.
	Status   result.Status
	restored bool
	// Attempts is never empty.
	Attempts []Attempt
}

// An Attempt is an execution, with what the report says of its failure.
type Attempt struct {
	result.Attempt
	classify.Facts
}

// classified applies the classifier's rules, for a report that is read without a run and so without a ledger.
func (a Attempt) classified() result.Attempt {
	if a.Broke() {
		a.Explain(&a.Attempt, classify.Patterns{}, nil)
	}
	return a.Attempt
}

// Read returns the tests in a JUnit report from any producer. Repeated names are numbered. A failure outside any
// testcase becomes an errored test, as [Write] would put it, or an error if there is no testcase at all.
func Read(r io.Reader) ([]result.Test, error) {
	report, err := Parse(r)
	if err != nil {
		return nil, err
	}
	if len(report.Cases) == 0 && len(report.Problems) > 0 {
		return nil, errors.New(report.Problems[0].Message)
	}
	for _, problem := range report.Problems {
		attempts := []Attempt{declaredAttempt(problem.Kind, problem.Message, problem.Output)}
		report.Cases = append(report.Cases, Case{problem.Suite, problemName(problem.Kind), result.Errored, true, attempts})
	}
	ids := make([]result.TestID, len(report.Cases))
	for i, c := range report.Cases {
		ids[i] = c.ID()
	}
	tests := make([]result.Test, len(ids))
	for i, name := range result.Distinct(ids) {
		c := report.Cases[i]
		tests[i] = result.Test{Suite: c.Suite, Name: name, Status: c.Status}
		for j, attempt := range c.Attempts {
			c.Attempts[j].Attempt = attempt.classified()
			tests[i].Attempts = append(tests[i].Attempts, c.Attempts[j].Attempt)
		}
		if c.Status.Red() && !c.restored {
			tests[i].Status = statusOf(c.Attempts)
		}
	}
	return tests, nil
}

// ID is the name that the report gives the case, which other cases may share.
func (c Case) ID() result.TestID { return result.TestID{Suite: c.Suite, Name: c.Name} }

func (c Case) broke() bool { return c.Status.Red() || c.Status == result.Flaky }

// Parse reads a JUnit report. It counts testcase elements, whatever totals the file claims.
func Parse(r io.Reader) (Report, error) {
	document, err := parse(r)
	if err != nil {
		return Report{}, err
	}
	var report reportBuilder
	for _, root := range document.children {
		report.addSuite(root, "", root.name == "testsuites" && root.attr("name") == runSuite)
	}
	if err := report.extent.check(); err != nil {
		return Report{}, err
	}
	return report.Report, nil
}

// A reportBuilder stops reading cases once they are past the limits.
type reportBuilder struct {
	Report
	extent extent
}

// addSuite reads a suite and those inside it, and reports whether any of them shows a failure.
func (r *reportBuilder) addSuite(suite *node, outer string, ours bool) (broke bool) {
	name := cmp.Or(strings.TrimSpace(suite.attr("name")), outer)
	var cases []Case
	var add func(parent *node)
	add = func(parent *node) {
		for _, element := range parent.all("testcase") {
			if r.extent.check() != nil {
				return
			}
			c := readCase(element, name, ours)
			r.extent.add(c.Suite, len(c.Attempts))
			cases = append(cases, c)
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
		r.extent.add(name, 1)
		attempt := failedAttempt(element).classified()
		if attempt.Kind == result.Assertion {
			attempt.Kind = result.Setup
		}
		r.Problems = append(r.Problems, result.Problem{
			Kind: attempt.Kind, Suite: name,
			Message: "the suite failed outside any test: " + attempt.Message, Output: attempt.Output,
		})
		broke = true
	}
	if claimed := count(suite.attr("failures")) + count(suite.attr("errors")); claimed > 0 && !broke {
		r.Problems = append(r.Problems, result.Problem{
			Kind: result.Unknown, Suite: name,
			Message: fmt.Sprintf("the report's totals count %d as failed, but no testcase shows a failure", claimed),
		})
		broke = true
	}
	return broke
}

func count(s string) int {
	n, _ := strconv.ParseUint(strings.TrimSpace(s), 10, 30)
	return int(n)
}
