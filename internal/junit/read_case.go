package junit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// ruleReport says that the report itself gave the kind.
const ruleReport = "report"

// Some producers give an outcome only in the attribute "status" or "result".
var (
	skippedStates = []string{"skipped", "skip", "disabled", "notrun", "pending", "ignored", "suppressed"}
	failedStates  = []string{"failed", "fail", "failure"}
	erroredStates = []string{"error", "errored", "broken", "panicked", "timedout", "timeout", "interrupted", "aborted"}
)

func readCase(element *node, suite string, ours bool) Case {
	c := Case{
		Suite: cmp.Or(strings.TrimSpace(element.attr("classname")), suite),
		Name:  cmp.Or(strings.TrimSpace(element.attr("name")), "(unnamed)"),
	}
	last := finalAttempt(element)
	retries := element.all("flakyFailure", "flakyError", "rerunFailure", "rerunError")
	for _, retry := range retries {
		c.Attempts = append(c.Attempts, failedAttempt(retry))
	}
	switch {
	case last.Broke():
		// Surefire's failure or error is the first attempt, and its reruns follow.
		c.Attempts = slices.Insert(c.Attempts, 0, last)
	case len(retries) > 0 && last.Outcome == result.OutcomePassed && len(element.all("flakyFailure", "flakyError")) == 0:
		// Reruns are what a test that never passed has, so no pass is assumed.
	default:
		c.Attempts = append(c.Attempts, last)
	}
	c.Status = statusOf(c.Attempts)
	if ours {
		c.restore(element)
	}
	// Surefire times each retry, where other producers give only the test's time.
	if timed := slices.IndexFunc(c.Attempts, func(a Attempt) bool { return a.Seconds == 0 }); ours || timed < 0 {
		for i := range c.Attempts {
			c.Attempts[i].Seconds = duration(element) / float64(len(c.Attempts))
		}
	} else {
		c.Attempts[timed].Seconds = duration(element)
	}
	return c
}

// finalAttempt is the outcome that a testcase gives itself. A failure outranks a skip.
func finalAttempt(element *node) Attempt {
	skips := element.all("skipped")
	// node:test lets a test that is marked todo fail.
	isTodo := len(skips) > 0 && skips[0].attr("type") == "todo"
	if failures := element.all("failure", "error"); len(failures) > 0 && !isTodo {
		attempt := failedAttempt(failures...)
		for i := range attempt.Reported {
			attempt.Reported[i].Test = element.attr("name")
		}
		texts := []string{attempt.Output}
		for _, stream := range element.all("system-out", "system-err") {
			texts = append(texts, stream.text())
		}
		attempt.Output = joinTexts(texts)
		attempt.File, attempt.Line = element.attr("file"), count(element.attr("line"))
		return attempt
	}
	stated := func(states []string) string {
		for _, name := range []string{"status", "result"} {
			if state := strings.ToLower(element.attr(name)); slices.Contains(states, state) {
				return state
			}
		}
		return ""
	}
	switch {
	case stated(erroredStates) != "":
		return brokenAttempt(classify.Report{Error: true, Type: stated(erroredStates)})
	case stated(failedStates) != "":
		return brokenAttempt(classify.Report{})
	case len(skips) > 0:
		return Attempt{Attempt: result.Attempt{
			Outcome: result.OutcomeSkipped, Message: text.OneLine(cmp.Or(skips[0].attr("message"), skips[0].text())),
		}}
	case stated(skippedStates) != "":
		return Attempt{Attempt: result.Attempt{Outcome: result.OutcomeSkipped, Message: stated(skippedStates)}}
	}
	return Attempt{Attempt: result.Attempt{Outcome: result.OutcomePassed}}
}

// failedAttempt is one attempt that met all of the failures in elements.
func failedAttempt(elements ...*node) Attempt {
	var reports []classify.Report
	for _, e := range elements {
		isError := strings.HasSuffix(e.name, "rror")
		reports = append(reports, classify.Report{
			Error: isError, Type: e.attr("type"), Message: e.attr("message"), Body: e.text(),
		})
	}
	attempt := brokenAttempt(reports...)
	attempt.Seconds = duration(elements[0])
	return attempt
}

func brokenAttempt(reports ...classify.Report) Attempt {
	attempt := Attempt{result.Attempt{Outcome: result.OutcomeFailed}, classify.Facts{Reported: reports}}
	var texts []string
	for _, report := range reports {
		texts = append(texts, report.Text())
	}
	attempt.Output = joinTexts(texts)
	return attempt
}

// joinTexts starts each text that is not blank on a line of its own.
func joinTexts(texts []string) string {
	var kept []string
	for _, s := range texts {
		if s = strings.TrimRightFunc(s, unicode.IsSpace); s != "" {
			kept = append(kept, s)
		}
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}

func statusOf(attempts []Attempt) result.Status {
	last := attempts[len(attempts)-1]
	switch {
	case last.Outcome == result.OutcomeFailed:
		return result.Failed
	case last.Outcome == result.OutcomeErrored:
		return result.Errored
	case last.Outcome == result.OutcomePassed && len(attempts) > 1:
		return result.Flaky
	case last.Outcome == result.OutcomePassed:
		return result.Passed
	case len(attempts) > 1:
		// Only a pass clears a failure.
		return statusOf(attempts[:len(attempts)-1])
	}
	return result.Skipped
}

// duration is an element's time in seconds, or 0 if it has none that makes sense.
func duration(element *node) float64 {
	const longest = 1e9
	value := strings.TrimSpace(element.attr("time"))
	// Surefire groups thousands with commas, and some locales use one for the point.
	if strings.Contains(value, ".") {
		value = strings.ReplaceAll(value, ",", "")
	}
	if seconds, err := strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 64); err == nil &&
		seconds > 0 && seconds < longest {
		return seconds
	}
	return 0
}
