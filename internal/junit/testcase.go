package junit

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	gojunit "github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// testcase adds properties and retry elements to the library's type. Error and SystemOut are shadowed only to follow
// the retries, as Surefire orders them. The library does not clean character data, so every string is cleaned here.
type testcase struct {
	Properties *[]gojunit.Property `xml:"properties>property,omitempty"`
	gojunit.Testcase
	// Without File, some readers make one up from the end of the classname.
	File      string `xml:"file,attr,omitempty"`
	Line      int    `xml:"line,attr,omitempty"`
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

func fromTest(test result.Test, format Format, d callDetail) testcase {
	c := testcase{Testcase: gojunit.Testcase{Name: text.Clean(test.Title()), Time: seconds(test.Seconds())}}
	if format == Annotated {
		c.Properties = properties(test, d)
		c.File, c.Line = place(test)
	}
	var notes []string
	switch test.Status {
	case result.Passed:
		notes = accounts(test, d, func(result.Attempt) bool { return true })
	case result.Skipped:
		c.Skipped = &gojunit.Result{}
		if test.FailedInQuarantine() {
			c.Skipped.Message = "it failed, but is in quarantine: " + reason(test.Attempts[test.Explaining()])
			notes = accounts(test, d, func(result.Attempt) bool { return true })
		} else if n := len(test.Attempts); n > 0 {
			c.Skipped.Message = text.OneLine(test.Attempts[n-1].Message)
		}
	case result.Flaky:
		notes = c.markFlaky(test, d)
	default:
		c.markRed(test, d)
	}
	if notes = append(notes, checkWarnings(test)...); len(notes) > 0 {
		c.SystemOut = &gojunit.Output{Data: strings.Join(notes, "\n")}
	}
	return c
}

// place is where the attempt that explains the test went wrong, or else any place that an attempt gives.
func place(test result.Test) (file string, line int) {
	i := test.Explaining()
	if i < 0 || test.Attempts[i].File == "" {
		i = slices.IndexFunc(test.Attempts, func(a result.Attempt) bool { return a.File != "" })
	}
	if i < 0 {
		return "", 0
	}
	return text.OneLine(test.Attempts[i].File), max(test.Attempts[i].Line, 0)
}

// markFlaky adds a flakyFailure for each failure that was retried, and returns notes on the rest. Readers know a flaky
// test by that element alone, so there is always one.
func (c *testcase) markFlaky(test result.Test, d callDetail) []string {
	retried := func(a result.Attempt) bool { return a.Broke() && !a.Sample }
	if !slices.ContainsFunc(test.Attempts, retried) {
		retried = result.Attempt.Broke
	}
	for i, attempt := range test.Attempts {
		if retried(attempt) {
			c.Retries = append(c.Retries, newRetry("flaky", attempt, evidence(i, attempt, d)))
		}
	}
	if len(c.Retries) == 0 {
		const unrecorded = "it failed before it passed, and that attempt was not recorded"
		c.Retries = []retry{newRetry("flaky", result.Attempt{Message: unrecorded}, unrecorded)}
	}
	passed := fmt.Sprintf("passed on attempt %d of %d", test.PassedOn(), max(test.MaxAttempts, len(test.Attempts)))
	return append([]string{passed}, accounts(test, d, func(a result.Attempt) bool { return !retried(a) })...)
}

// accounts tells of the chosen attempts that have more to say than that they passed.
func accounts(test result.Test, d callDetail, chosen func(result.Attempt) bool) []string {
	var notes []string
	for i, attempt := range test.Attempts {
		if chosen(attempt) && (attempt.Broke() || attempt.Sample || len(attempt.Answers)+len(attempt.Calls) > 0) {
			notes = append(notes, evidence(i, attempt, d))
		}
	}
	return notes
}

// markRed adds the one failure or error of a red test. Its text tells of every
// attempt, for readers that ignore properties and retry elements.
func (c *testcase) markRed(test result.Test, d callDetail) {
	explaining := test.Explaining()
	var story []string
	for i, attempt := range test.Attempts {
		story = append(story, evidence(i, attempt, d))
		if attempt.Broke() && i != explaining {
			c.Retries = append(c.Retries, newRetry("rerun", attempt, heading(i, attempt)))
		}
	}
	if explaining >= 0 && test.Status != result.Failed {
		story = append(story, test.Attempts[explaining].Reason(text.OneLine))
	}
	stopped := text.OneLine(test.Stopped)
	if stopped != "" {
		story = append(story, "no further attempt: "+stopped)
	}
	element := &gojunit.Result{
		Message: cmp.Or(stopped, "did not pass"), Type: string(result.Unknown), Data: strings.Join(story, "\n"),
	}
	if explaining >= 0 {
		element.Message, element.Type = reason(test.Attempts[explaining]), kindName(test.Attempts[explaining].Kind)
	}
	if test.Status == result.Failed {
		if broken := test.Failures(); len(test.Attempts) > 1 && broken > 0 {
			element.Message = fmt.Sprintf("failed %d of %d attempts: %s", broken, len(test.Attempts), element.Message)
		}
		c.Failure = element
		return
	}
	if explaining > 0 {
		element.Message = fmt.Sprintf("attempt %d: %s", explaining+1, element.Message)
	}
	c.Error = element
}

func newRetry(prefix string, attempt result.Attempt, trace string) retry {
	name := prefix + "Failure"
	// Not every reader knows flakyError, and the type tells the two apart.
	if attempt.Outcome == result.OutcomeErrored && prefix != "flaky" {
		name = prefix + "Error"
	}
	return retry{xml.Name{Local: name}, reason(attempt), kindName(attempt.Kind), gojunit.Output{Data: trace}}
}

func problemName(kind result.Kind) string { return "[problem] " + kindName(kind) }

func fromProblem(problem result.Problem) testcase {
	kind, message := kindName(problem.Kind), text.OneLine(problem.Message)
	return testcase{
		Testcase: gojunit.Testcase{Name: problemName(problem.Kind), Time: seconds(0)},
		Error:    &gojunit.Result{Message: message, Type: kind, Data: message + indented(problem.Output)},
	}
}

func fromGate(gate result.ClosedGate) testcase {
	message := text.OneLine(gate.Message)
	return testcase{Testcase: gojunit.Testcase{
		Name:    "[gate] " + text.OneLine(gate.Name),
		Time:    seconds(0),
		Failure: &gojunit.Result{Message: message, Type: "gate", Data: message},
	}}
}

func checkWarnings(test result.Test) []string {
	var lines []string
	for i, attempt := range test.Attempts {
		for _, check := range attempt.Checks {
			if !check.Passed && !check.Required {
				lines = append(lines, fmt.Sprintf("attempt %d: warning: %s", i+1, describeCheck(check)))
			}
		}
	}
	return lines
}

func kindName(kind result.Kind) string { return string(kind.OrUnknown()) }
