package junit

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	gojunit "github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// testcase adds properties and retry elements to the library's type. Error and
// SystemOut are shadowed only to follow the retries, as Surefire orders them.
// The library does not clean character data, so every string is cleaned here.
type testcase struct {
	Properties *[]gojunit.Property `xml:"properties>property,omitempty"`
	gojunit.Testcase
	Retries   []retry
	Error     *gojunit.Result `xml:"error,omitempty"`
	SystemOut *gojunit.Output `xml:"system-out,omitempty"`
}

// A retry is a flakyFailure, rerunFailure or rerunError element.
type retry struct {
	XMLName    xml.Name
	Message    string         `xml:"message,attr"`
	Type       string         `xml:"type,attr"`
	StackTrace gojunit.Output `xml:"stackTrace"`
}

func fromTest(test result.Test, format Format) testcase {
	c := testcase{Testcase: gojunit.Testcase{Name: text.Clean(test.Title()), Time: seconds(test.Seconds())}}
	if format == Annotated {
		c.Properties = properties(test)
	}
	var notes []string
	switch test.Status {
	case result.Passed:
		notes = accounts(test, func(result.Attempt) bool { return true })
	case result.Skipped:
		c.Skipped = &gojunit.Result{}
		if n := len(test.Attempts); n > 0 {
			c.Skipped.Message = text.OneLine(test.Attempts[n-1].Message)
		}
	case result.Flaky:
		notes = c.markFlaky(test)
	default:
		c.markRed(test)
	}
	if notes = append(notes, checkWarnings(test)...); len(notes) > 0 {
		c.SystemOut = &gojunit.Output{Data: strings.Join(notes, "\n")}
	}
	return c
}

// markFlaky adds a flakyFailure for each failure that was retried, and returns
// notes on the rest. Readers know a flaky test by that element alone, so there
// is always one.
func (c *testcase) markFlaky(test result.Test) []string {
	retried := func(a result.Attempt) bool { return a.Broke() && !a.Sample }
	if !slices.ContainsFunc(test.Attempts, retried) {
		retried = result.Attempt.Broke
	}
	for i, attempt := range test.Attempts {
		if retried(attempt) {
			c.Retries = append(c.Retries, newRetry("flaky", attempt, evidence(i, attempt)))
		}
	}
	if len(c.Retries) == 0 {
		const unrecorded = "it failed before it passed, and that attempt was not recorded"
		c.Retries = []retry{newRetry("flaky", result.Attempt{Message: unrecorded}, unrecorded)}
	}
	passed := fmt.Sprintf("passed on attempt %d of %d", test.PassedOn(), max(test.MaxAttempts, len(test.Attempts)))
	return append([]string{passed}, accounts(test, func(a result.Attempt) bool { return !retried(a) })...)
}

// accounts tells of the chosen attempts that have more to say than that they passed.
func accounts(test result.Test, chosen func(result.Attempt) bool) []string {
	var notes []string
	for i, attempt := range test.Attempts {
		if chosen(attempt) && (attempt.Broke() || attempt.Sample || len(attempt.Answers) > 0) {
			notes = append(notes, evidence(i, attempt))
		}
	}
	return notes
}

// markRed adds the one failure or error of a red test. Its text tells of every
// attempt, for readers that ignore properties and retry elements.
func (c *testcase) markRed(test result.Test) {
	decisive := decisiveAttempt(test)
	var story []string
	broken := 0
	for i, attempt := range test.Attempts {
		story = append(story, evidence(i, attempt))
		if !attempt.Broke() {
			continue
		}
		broken++
		if i != decisive {
			c.Retries = append(c.Retries, newRetry("rerun", attempt, heading(i, attempt)))
		}
	}
	stopped := text.OneLine(test.Stopped)
	if stopped != "" {
		story = append(story, "no further attempt: "+stopped)
	}
	element := &gojunit.Result{Message: cmp.Or(stopped, "did not pass"), Type: string(result.Unknown), Data: strings.Join(story, "\n")}
	if decisive >= 0 {
		element.Message, element.Type = reason(test.Attempts[decisive]), kindName(test.Attempts[decisive].Kind)
	}
	if test.Status == result.Failed {
		if len(test.Attempts) > 1 && broken > 0 {
			element.Message = fmt.Sprintf("failed %d of %d attempts: %s", broken, len(test.Attempts), element.Message)
		}
		c.Failure = element
		return
	}
	if decisive > 0 {
		element.Message = fmt.Sprintf("attempt %d: %s", decisive+1, element.Message)
	}
	c.Error = element
}

// decisiveAttempt is the index of the attempt that a red test's failure or
// error stands for, or -1: the first failed assertion, or the last system error.
func decisiveAttempt(test result.Test) int {
	if test.Status != result.Failed {
		for i, attempt := range slices.Backward(test.Attempts) {
			if attempt.Outcome == result.OutcomeErrored {
				return i
			}
		}
	}
	if i := slices.IndexFunc(test.Attempts, func(a result.Attempt) bool { return a.Outcome == result.OutcomeFailed }); i >= 0 {
		return i
	}
	return slices.IndexFunc(test.Attempts, result.Attempt.Broke)
}

func newRetry(prefix string, attempt result.Attempt, trace string) retry {
	name := prefix + "Failure"
	// Not every reader knows flakyError, and the type tells the two apart.
	if attempt.Outcome == result.OutcomeErrored && prefix != "flaky" {
		name = prefix + "Error"
	}
	return retry{xml.Name{Local: name}, reason(attempt), kindName(attempt.Kind), gojunit.Output{Data: trace}}
}

func fromProblem(problem result.Problem) testcase {
	kind, message := kindName(problem.Kind), text.OneLine(problem.Message)
	return testcase{
		Testcase: gojunit.Testcase{Name: "[problem] " + kind, Time: seconds(0)},
		Error:    &gojunit.Result{Message: message, Type: kind, Data: message + indented(problem.Output)},
	}
}

func fromGate(gate result.Gate) testcase {
	message := text.OneLine(gate.Message)
	return testcase{Testcase: gojunit.Testcase{
		Name:    "[gate] " + text.OneLine(gate.Name),
		Time:    seconds(0),
		Failure: &gojunit.Result{Message: message, Type: "gate", Data: message},
	}}
}

func properties(test result.Test) *[]gojunit.Property {
	list := []gojunit.Property{{Name: "attempts", Value: strconv.Itoa(len(test.Attempts))}}
	for i, attempt := range test.Attempts {
		add := func(name, value string) {
			list = append(list, gojunit.Property{Name: fmt.Sprintf("attempt.%d.%s", i+1, name), Value: value})
		}
		if attempt.Sample {
			add("sample", "true")
		}
		if attempt.Broke() {
			add("reason", reason(attempt))
			add("kind", kindName(attempt.Kind))
		}
		// Checks are numbered, since one attempt may run the same check twice.
		for j, check := range attempt.Checks {
			add(fmt.Sprintf("check.%d.%s", j+1, checkState(check)), finding(check))
		}
		usage(attempt.Tokens, attempt.Requests, add)
	}
	return &list
}

func checkState(check result.Check) string {
	switch {
	case check.Passed:
		return "passed"
	case check.Required:
		return "failed"
	}
	return "warning"
}

func checkWarnings(test result.Test) []string {
	var lines []string
	for i, attempt := range test.Attempts {
		for _, check := range attempt.Checks {
			if !check.Passed && !check.Required {
				lines = append(lines, fmt.Sprintf("attempt %d: warning: %s", i+1, finding(check)))
			}
		}
	}
	return lines
}

func finding(check result.Check) string {
	if check.Reason == "" {
		return text.OneLine(check.Name)
	}
	return text.OneLine(check.Name) + ": " + text.OneLine(check.Reason)
}

// evidence is an attempt's heading, then its place, failed checks, answers and output.
func evidence(index int, attempt result.Attempt) string {
	var lines strings.Builder
	lines.WriteString(heading(index, attempt))
	if attempt.File != "" && attempt.Line > 0 {
		fmt.Fprintf(&lines, "\n    at %s:%d", text.OneLine(attempt.File), attempt.Line)
	}
	for _, check := range attempt.Checks {
		if !check.Passed && check.Required {
			lines.WriteString("\n    failed check " + finding(check))
		}
	}
	for _, answer := range attempt.Answers {
		lines.WriteString("\n    answer:" + cmp.Or(strings.ReplaceAll(indented(answer), "\n", "\n    "), " (empty)"))
	}
	return lines.String() + indented(attempt.Output)
}

func heading(index int, attempt result.Attempt) string {
	what := reason(attempt)
	switch attempt.Outcome {
	case result.OutcomePassed:
		what = "passed"
	case result.OutcomeSkipped:
		what = strings.TrimSuffix("skipped: "+text.OneLine(attempt.Message), ": ")
	}
	if attempt.Sample {
		return fmt.Sprintf("attempt %d (extra sample): %s", index+1, what)
	}
	return fmt.Sprintf("attempt %d: %s", index+1, what)
}

func reason(attempt result.Attempt) string {
	return cmp.Or(text.OneLine(attempt.Message), attempt.Kind.Label())
}

// indented sets output off on lines of its own, where it cannot pass for a heading.
func indented(output string) string {
	output = strings.Trim(text.Clean(output), "\n")
	if output == "" {
		return ""
	}
	return strings.ReplaceAll("\n"+output, "\n", "\n    ")
}

func kindName(kind result.Kind) string {
	if !kind.Valid() {
		kind = result.Unknown
	}
	return string(kind)
}
