package junit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// mostAttempts bounds what a file can make us allocate by naming an attempt's number.
const mostAttempts = 100

// An account is what one of our headings says of an attempt.
type account struct {
	// number is 0 for a line that is no heading.
	number int
	sample bool
	what   string
}

func readHeading(line string) account {
	rest, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "attempt ")
	label, what, _ := strings.Cut(rest, ": ")
	digits, sample := strings.CutSuffix(label, " (extra sample)")
	if !ok || count(digits) > mostAttempts {
		return account{}
	}
	return account{count(digits), sample, what}
}

// numbered holds attempts by their number. One that a testcase does not mention passed.
type numbered []Attempt

func (list *numbered) extend(length int) {
	for len(*list) < length {
		*list = append(*list, Attempt{Attempt: result.Attempt{Outcome: result.OutcomePassed}})
	}
}

func (list *numbered) set(heading account, attempt Attempt) {
	list.extend(heading.number)
	attempt.Sample = heading.sample
	(*list)[heading.number-1] = attempt
}

// restore gives a testcase that [Write] wrote its attempts' order, kinds and
// reasons. The kinds stand, since the user's patterns may have chosen them.
func (c *Case) restore(element *node) {
	final := element.all("failure", "error")
	if len(final) > 1 || c.Status == result.Skipped || len(final) == 0 && c.Status.Red() {
		return
	}
	var attempts numbered
	for _, child := range element.all("failure", "error", "system-out") {
		headings := map[int]account{}
		for line := range strings.Lines(child.text()) {
			if heading := readHeading(line); heading.number > 0 && (heading.sample || child.name != "system-out") {
				headings[heading.number] = heading
			}
		}
		for _, heading := range headings {
			attempts.set(heading, heading.attempt(element, child))
		}
	}
	if len(final) == 1 && len(attempts) == 0 {
		attempts = numbered{ownAttempt(final[0], final[0].attr("type"), final[0].attr("message"))}
	}
	for i, child := range element.all("flakyFailure", "flakyError", "rerunFailure", "rerunError") {
		heading := readHeading(text.FirstLine(strings.TrimSpace(child.text())))
		heading.number = cmp.Or(heading.number, i+1)
		attempts.set(heading, ownAttempt(child, child.attr("type"), child.attr("message")))
	}
	switch {
	case len(final) == 0:
		attempts.extend(min(count(element.property("attempts")), mostAttempts))
		if !slices.ContainsFunc(attempts, func(a Attempt) bool { return a.Outcome == result.OutcomePassed }) {
			attempts.extend(len(attempts) + 1)
		}
	case final[0].name == "failure":
		c.Status = result.Failed
	default:
		c.Status = result.Errored
	}
	for i := range attempts {
		attempts[i].File, attempts[i].Line = element.attr("file"), count(element.attr("line"))
	}
	c.Attempts, c.restored = attempts, true
}

// attempt is what a heading in the text of holder, a child of testcase, stands for.
func (a account) attempt(testcase, holder *node) Attempt {
	if a.what == "passed" {
		return Attempt{Attempt: result.Attempt{Outcome: result.OutcomePassed}}
	}
	if reason, ok := strings.CutPrefix(a.what+": ", "skipped: "); ok {
		return Attempt{Attempt: result.Attempt{Outcome: result.OutcomeSkipped, Message: strings.TrimSuffix(reason, ": ")}}
	}
	if holder.name == "system-out" {
		return ownAttempt(holder,
			cmp.Or(testcase.property(fmt.Sprintf("attempt.%d.kind", a.number)), string(result.Assertion)), a.what)
	}
	return ownAttempt(holder, holder.attr("type"), a.what)
}

func ownAttempt(element *node, kindName, message string) Attempt {
	kind := result.Kind(kindName)
	switch {
	case kind.Valid():
	case element.name == "error":
		kind = result.Unknown
	default:
		kind = result.Assertion
	}
	return declaredAttempt(kind, message, strings.TrimSpace(element.text()))
}

func declaredAttempt(kind result.Kind, message, output string) Attempt {
	facts := classify.Facts{Declared: []classify.Cause{{Kind: kind, Rule: ruleReport, Message: message}}, Text: output}
	return Attempt{result.Attempt{Outcome: kind.Outcome(), Output: output}, facts}
}
