package classify

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// This file reads xUnit.net, NUnit and MSTest. Their reports have no type, and put all that they know in the message.

const (
	dotNetClass = `((?:\w+\.)+\w*Exception)(?: \(0x\w+\))? ?: `
	// dotNetStatus is a status by its number, or by its name in the enum HttpStatusCode. Strings are quoted.
	dotNetStatus = `(?:HttpStatusCode\.)?(\d{3}|[A-Z][A-Za-z]+)(?: \{value: \d{3}\})?`
)

var (
	dotNetThrown = lazy.Compile(`\A(?:(?:OneTime)?(?:SetUp|TearDown) ?: |[^\n]* method \S+ threw exception[.:]\s+)?` +
		dotNetClass)
	dotNetInner = lazy.Compile(`(?m)(?:^ *-{4,}>?| --->) ` + dotNetClass + `(.*)`)
	dotNetHook  = lazy.Compile(`(?m)\A(?:OneTime)?SetUp ?: |^(?:OneTime)?TearDown ?: |^(?:Class |Assembly |Test)?(?:Initialization|Cleanup) method \S+ (?:threw|failed)|` +
		`^(?:-+ )?(?:Class|Collection|Assembly) fixture type '`)
	dotNetRefusal = lazy.Compile(`\AResponse status code does not indicate success: (\d{3})\b`)

	// dotNetComparisons have the expected status as their first group, and the one that was found as their second.
	dotNetComparisons = []lazy.Regexp{
		// xUnit.net and NUnit
		lazy.Compile(`(?m)^ *Expected: +([A-Z][A-Za-z]+)\n *(?:Actual|But was): +([A-Z][A-Za-z]+)$`),
		// MSTest
		lazy.Compile(`\AAssert\.AreEqual failed\. Expected:<` + dotNetStatus + `>\. Actual:<` + dotNetStatus + `>`),
		// FluentAssertions
		lazy.Compile(`\AExpected (?:\S*(?i:status|response|enum)\S*|the enum) to be ` +
			dotNetStatus + `(?: because [^\n]*)?, but found ` + dotNetStatus),
		// Shouldly
		lazy.Compile(`\A[^\n]*(?i:status)[^\n]*\s+should be\s+` + dotNetStatus + `\s+but was\s+` + dotNetStatus),
	}
)

func fromDotNet(r Report) []Exception {
	message := strings.TrimSpace(r.Message)
	e := Exception{Message: message, Assertion: !r.Error}
	// A plain "Class: message" is how every other language prints an exception too.
	if head := dotNetThrown().FindStringSubmatch(message); head != nil && !strings.HasPrefix(message, head[1]+":") {
		e.Classes, e.Message = head[1:2], message[len(head[0]):]
		e.Assertion = e.Assertion && assertionClass().MatchString(head[1])
		e.Status = firstNumber(dotNetRefusal, e.Message)
		const most = 16
		for _, inner := range dotNetInner().FindAllStringSubmatch(e.Message, most) {
			e.Causes = append(e.Causes, Exception{
				Classes: inner[1:2], Message: inner[2], Status: firstNumber(dotNetRefusal, inner[2]),
			})
		}
	}
	for _, comparison := range dotNetComparisons {
		if operands := captured(comparison, e.Message); operands != nil && statusNumber(operands[0]) != "" {
			e.Expected, e.Actual = statusNumber(operands[0]), statusNumber(operands[1])
		}
	}
	if e.Classes == nil && e.Expected == "" {
		return nil
	}
	return []Exception{e}
}

// statusNumber gives the number of a status that may be written as a name, or "" if it is none.
func statusNumber(status string) string {
	for code := http.StatusOK; code <= http.StatusNetworkAuthenticationRequired; code++ {
		if number := strconv.Itoa(code); status == number ||
			strings.EqualFold(status, strings.ReplaceAll(http.StatusText(code), " ", "")) {
			return number
		}
	}
	return ""
}
