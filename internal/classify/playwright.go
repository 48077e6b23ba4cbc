package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// A PlaywrightFailure is how an attempt ended under Playwright Test.
type PlaywrightFailure struct {
	// Status and Expected are Playwright's own words for how it ended and how it should have.
	Status   string            `json:"status"`
	Expected string            `json:"expected"`
	Errors   []PlaywrightError `json:"errors,omitempty"`
	// Traffic is the requests of the test and of its pages.
	Traffic []Exchange `json:"traffic,omitempty"`
}

// A PlaywrightError is what Playwright tells a reporter of an error. Only its text is left, which starts with its class.
type PlaywrightError struct {
	Message string           `json:"message"`
	Stack   string           `json:"stack,omitempty"`
	File    string           `json:"file,omitempty"`
	Line    int              `json:"line,omitempty"`
	Cause   *PlaywrightError `json:"cause,omitempty"`
	// InHook says that it came from a hook or a fixture. Check is set if it came from an `expect`.
	InHook bool  `json:"in_hook,omitempty"`
	Check  *Span `json:"check,omitempty"`
}

var (
	playwrightClass = lazy.Compile(`\A(\w*(?:Error|Exception|Failure))(?: \[\w+\])?: `)
	// The call log repeats what the page showed, and so is never searched.
	playwrightCallLog = lazy.Compile(`(?m)^Call [lL]og:$`)
	// A polling check has its own line in the call log, or is that line alone if it never had a value.
	playwrightPoll = lazy.Compile(`(?:\A|\nCall Log:\n- )(?:Error: )?Timeout \d+ms exceeded while waiting on the predicate\s*\z`)
	// An `expect` fails without having compared anything if its promise is rejected or its page is gone.
	playwrightUnchecked = lazy.Compile(`(?m)^Received promise rejected instead of resolved$|` +
		`^Error: .*(?:has been closed|session closed|crashed)\.?$`)
	// playwrightFaults are Playwright's own words for what is no check. Each is tried on the first line.
	playwrightFaults = []struct {
		kind    result.Kind
		rule    string
		pattern lazy.Regexp
	}{
		{result.Timeout, "test_timeout", lazy.Compile(`\A(?:Test|"\w+" (?:hook|modifier)|Fixture ".*"|Worker teardown)` +
			` timeout of \d+ms exceeded|\ATearing down .* exceeded the test timeout`)},
		{result.Crash, ruleProcessExit, lazy.Compile(`\A(?:Internal error: )?worker process exited unexpectedly`)},
		{result.Crash, ruleErrorText, lazy.Compile(`\A\w+\.\w+: (?:Navigation failed because page|Page|Target) crashed`)},
		{result.Setup, ruleErrorText,
			lazy.Compile(`\AA snapshot (?:doesn't exist|is not provided)|\ATest not found in the worker process`)},
	}
	// A browser names a failure of the network in place of a page.
	browserError = lazy.Compile(`\A\w+\.\w+: (net::ERR_\w+|NS_ERROR_\w+)`)
)

// Outcome is [result.OutcomeFailed] for all that went wrong. A test that is expected to fail passes by failing, unless
// it never got to the end of its own body.
func (p PlaywrightFailure) Outcome() result.Outcome {
	broke := func(e PlaywrightError) bool { return e.InHook || e.exception().Kind.Fatal() }
	switch {
	case p.Status != p.Expected, slices.ContainsFunc(p.Errors, broke), p.Status == "skipped" && len(p.Errors) > 0:
		return result.OutcomeFailed
	case p.Status == "skipped":
		return result.OutcomeSkipped
	}
	return result.OutcomePassed
}

func (p *PlaywrightFailure) raised() (raised []Exception) {
	if p == nil {
		return nil
	}
	for _, e := range p.Errors {
		raised = append(raised, e.exception())
	}
	switch p.Status {
	case "passed":
		raised = append(raised, Exception{Kind: result.Unknown, Rule: ruleException, Message: "expected to fail, but passed"})
	case "timedOut":
		raised = append(raised, Exception{Kind: result.Timeout, Rule: "test_timeout", Message: "the test ran out of time"})
		// Playwright then closes the page, and whatever was waiting on it fails too.
		raised = slices.DeleteFunc(raised, func(e Exception) bool {
			return strings.Contains(text.FirstLine(e.Message), "has been closed")
		})
	case "interrupted":
		raised = []Exception{{
			Kind: result.NotRun, Rule: RuleNoResult, Message: "Playwright was stopped while this test was running",
		}}
	}
	return raised
}

// Text is the error with its stack and its causes.
func (e PlaywrightError) Text() string {
	whole := e.Stack
	if !strings.Contains(whole, text.FirstLine(e.Message)) {
		whole = strings.TrimSpace(e.Message + "\n" + whole)
	}
	if e.Cause != nil {
		whole += "\nCaused by: " + e.Cause.Text()
	}
	return whole
}

// Problem describes an error that belongs to no test.
func (e PlaywrightError) Problem() result.Problem {
	problem := result.Problem{Kind: result.Setup, Message: shorten(text.FirstLine(e.Message), messageBytes)}
	switch {
	case strings.HasPrefix(e.Message, "SyntaxError: "):
		problem.Kind = result.Build
	case strings.HasPrefix(e.Message, "Timed out waiting "):
		problem.Kind = result.Timeout
	}
	return problem
}

func (e PlaywrightError) exception() Exception {
	exception := Exception{Message: e.Message}
	if class := playwrightClass().FindStringSubmatch(e.Message); class != nil {
		exception.Classes, exception.Message = []string{class[1]}, e.Message[len(class[0]):]
	}
	if log := playwrightCallLog().FindStringIndex(exception.Message); log != nil {
		exception.Message = strings.TrimSpace(exception.Message[:log[0]])
	}
	if e.Cause != nil {
		exception.Causes = []Exception{e.Cause.exception()}
	}
	class := cmp.Or(exception.class(), "Error")
	exception.Assertion = class == "AssertionError" ||
		class == "Error" && (e.Check != nil || jestCheck().MatchString(exception.Message))

	for _, fault := range playwrightFaults {
		if fault.pattern().MatchString(text.FirstLine(exception.Message)) {
			exception.Kind, exception.Rule, exception.Assertion = fault.kind, fault.rule, false
			return exception
		}
	}
	switch network := captured(browserError, exception.Message); {
	case network != nil:
		exception.Kind, exception.Rule = networkKind(network[0]), ruleErrorText
	case playwrightPoll().MatchString(e.Message):
		exception.Kind, exception.Rule = result.Timeout, "poll"
	case e.InHook:
		exception.Kind, exception.Rule = result.Setup, ruleFixture
	case playwrightUnchecked().MatchString(exception.Message):
		exception.Assertion = false
	}
	return exception
}
