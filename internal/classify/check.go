package classify

import (
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// code is an HTTP status as a framework prints it: bare, with its reason, or as Python's enum.
const code = `(?:<?[\w.]+: )?(\d{3})(?: "?[A-Z][A-Za-z_ ]*"?)?>?`

var (
	pytestEqual   = lazy.Compile(`^` + code + ` (?:==|is) ` + code + `$`)
	pytestAmong   = lazy.Compile(`^` + code + ` in (?:[\[({]|range\()` + code)
	pytestBelow   = lazy.Compile(`^` + code + ` <=? (?:299|300|399|400|500)$`)
	pytestNotOK   = lazy.Compile(`(?m)^ \+ +where False = <\w*Response\b[^\n]*?\[(\d{3})[^\n]*>\.(?:ok|is_success)$`)
	pytestOrigin  = lazy.Compile(`(?m)^ \+ +(?:where|and) +(\d{3}) = (.*)$`)
	pytestNoError = lazy.Compile(`^(?:not )?(\w+(?:Error|Exception|Timeout))\(.*\)(?: is None)?$`)
	// origin is the last step of an expression: an attribute, or a function that was called.
	origin = lazy.Compile(`\A.*\.(\w+)$|\A(\w+)\(`)
	amount = lazy.AnyOf(`(?:^|[^a-z])(?:len|length|size|sum|count|total|int|float|round|max|min|words?|tokens?|chars?|characters|bytes|items?|amount|price|score|number|answer)(?:$|[^a-z])`)
	// statusName is anything in an expression that may stand for a status. lastField ends one that reads a field.
	statusName = lazy.AnyOf(`status`, `http`, `code`)
	lastField  = lazy.Compile(`(?:\.[A-Za-z_]\w*|\[['"]\w+['"]\])$`)
	wordStart  = lazy.Compile(`[A-Z][a-z]`)

	// comparisons have the groups "want" and "found". Each is anchored, so that none matches inside an operand.
	comparisons = []lazy.Regexp{
		// chai and vitest
		lazy.Compile(`(?:\A|\A[^\n]*: )expected (?P<found>\d{3}) to (?:be|(?:deeply |strictly )?equal|be one of \[) (?P<want>\d{3})(?:[\d, ]* \])?(?: // Object\.is equality)?(?:\n|\z)`),
		// jest, RSpec, AssertJ, Hamcrest, NUnit and xUnit
		lazy.Compile(`(?im)^ *expected: +(?:is )?<?(?P<want>\d{3})>?\n+ *(?:received|actual|got|but:? was):? +<?(?P<found>\d{3})>?$`),
		// JUnit, TestNG, REST Assured and supertest
		lazy.Compile(`(?i)\A[^\n<\['"]*(?:\n[^\n<\['"]*)?expected(?: status code)?:? ?[<\[]?(?P<want>\d{3})(?: "?[\w ]+"?)?[>\]]?,? (?:but was|but found|got):? ?[<\[]?(?P<found>\d{3})(?: "?[A-Z][\w ]+"?)?[>\]]?\.?(?:\n|\z)`),
		// PHPUnit
		lazy.Compile(`(?m)^Failed asserting that (?P<found>\d{3}) (?:is identical to|matches expected) (?P<want>\d{3})\.$`),
	}
	// unordered are the comparisons of unittest, Node and Rust, which take their operands either way round.
	unordered = lazy.Compile(`\A` + code + ` != ` + code +
		`(?: : |\n|\z)|\AExpected values to be [\w -]+:\n+(\d{3}) !== (\d{3})\b|\A(\d{3}) ==?=? (\d{3})\z|(?m:^ +left: (\d{3})\n +right: (\d{3})$)`)
	// notEquality marks a check whose operands are not two statuses, whatever they look like.
	notEquality = lazy.AnyOf(`length|less|greater|above|below|least|most|close ?to|\bnot\b|times|['"]\d{3}['"]`)

	// unexpectedThrow is how jest and chai report an error that a test said must not occur.
	unexpectedThrow = lazy.Compile(`(?m)^(?:Rejected to value|Error name|Error message): +(.*(?:\nError message: .*)?)|\Apromise rejected "(.*)" instead of resolving|\Aexpected .* to not throw an error but '(.*)' was thrown`)
	pollRanOut      = lazy.Compile(`\AMatcher did not succeed in |\ATimed out in wait(?:For|Until)`)

	// withOperands is the wording of a framework's own check, as against a test's free text.
	withOperands = lazy.AnyOf(`\ADID NOT (?:RAISE|WARN)`, `\bexpect(?:ed|ing)?\b.*\b(?:to|but)\b`,
		`\bexpect\(`, `(?m:^\s*(?:expected|expecting|received|actual|left)\b)`, `\A[^\n]* (?:!==?|==) `,
		`\bnot (?:found in|true|false|none|raised|equal|greater|less|an instance)\b`,
		`unexpectedly`, `\bregex\b`, `\bdiffer\b`, `failed asserting`)
	sdkError = lazy.Compile(`\bError code: \d{3}\b|\b\w+(?:Error|Exception)[:(]`)
)

// shortRemark is the longest text that is taken for a test's own words when
// it may as well be the answer, as in `assert ok, answer` outside a test module.
const shortRemark = 60

// checkKind reads a failed check. Its operands are compared, never searched.
func (e Exception) checkKind() (result.Kind, string) {
	if kind, ok := e.comparedStatus(); ok {
		if quotaError().MatchString(e.Message) {
			kind = result.Quota
		}
		return kind, ruleHTTPStatus
	}
	if kind, ok := e.checkedError(); ok {
		return kind, ruleErrorCheck
	}
	if kind, ok := e.printedKind(); ok {
		return kind, ruleErrorValue
	}
	if remark, ok := e.stateRemark(); ok {
		if kind, ok := remarkKind(remark); ok {
			return kind, ruleErrorText
		}
	}
	words, ok := e.ownWords()
	if !ok {
		return result.Assertion, ruleValueCheck
	}
	if cause := plainCause(words); cause.Kind.FailedCall() || cause.Kind == result.Setup {
		return cause.Kind, cause.Rule
	}
	if kind, ok := statusKind(firstNumber(failedRequest, beforeAnswer(maskQuotes(text.FirstLine(words))))); ok {
		return kind, ruleHTTPStatus
	}
	return result.Assertion, rulePlain
}

// splitAssert parts pytest's message into the test's remark, the comparison and its explanation.
func splitAssert(message string) (remark, comparison, explanation string, ok bool) {
	// pytest indents the further lines of a remark, so only its own words start a line.
	start := strings.LastIndex("\n"+message, "\nassert ")
	if start < 0 {
		return "", "", "", false
	}
	rest := message[start+len("assert "):]
	comparison = text.FirstLine(rest)
	return strings.TrimSpace(message[:start]), comparison, rest[len(comparison):], true
}

func (e Exception) comparedStatus() (result.Kind, bool) {
	if isAmount(e.Subject) {
		return "", false
	}
	if _, comparison, explanation, ok := splitAssert(e.Message); ok {
		return pytestStatus(comparison, explanation)
	}
	e.Message = text.Elide(e.Message, searchedBytes)
	label, _, _ := strings.Cut(text.FirstLine(e.Message), "expected")
	if amount().MatchString(label) && !statusWord().MatchString(label) {
		return "", false
	}
	for _, comparison := range comparisons {
		if match := comparison().FindStringSubmatch(e.Message); match != nil {
			return wrongStatus(match[comparison().SubexpIndex("want")], match[comparison().SubexpIndex("found")])
		}
	}
	if pair := captured(statusDiff, e.Message); len(pair) == 2 {
		return wrongStatus(pair[0], pair[1])
	}
	if pair := captured(unordered, e.Message); len(pair) == 2 {
		return wrongStatus(min(pair[0], pair[1]), max(pair[0], pair[1]))
	}
	if e.Expected == "" || notEquality().MatchString(text.FirstLine(e.Message)) {
		return "", false
	}
	return wrongStatus(e.Expected, e.Actual)
}

// isAmount reports whether the source of an expression shows that its value is no HTTP status.
func isAmount(subject string) bool {
	if statusName().MatchString(subject) {
		return false
	}
	return lastField().MatchString(subject) || amount().MatchString(wordStart().ReplaceAllString(subject, "_$0"))
}

func pytestStatus(comparison, explanation string) (result.Kind, bool) {
	if comparison == "False" {
		return statusKind(firstNumber(pytestNotOK, explanation))
	}
	if len(comparison) > operandBytes {
		return "", false
	}
	origins := map[string]string{}
	for _, match := range pytestOrigin().FindAllStringSubmatch(explanation, -1) {
		if _, seen := origins[match[1]]; !seen {
			origins[match[1]] = strings.Join(captured(origin, match[2]), "")
		}
	}
	if found := firstNumber(pytestBelow, comparison); statusWord().MatchString(origins[strconv.Itoa(found)]) {
		return statusKind(found)
	}
	pair := append(captured(pytestEqual, comparison), captured(pytestAmong, comparison)...)
	if len(pair) != 2 {
		return "", false
	}
	found, want := pair[0], pair[1]
	if _, computed := origins[want]; computed && found < want {
		found, want = want, found
	}
	if amount().MatchString(origins[found]) && !statusWord().MatchString(origins[found]) {
		return "", false
	}
	return wrongStatus(want, found)
}

func wrongStatus(want, found string) (result.Kind, bool) {
	cause := valueCheck(want, found, "")
	return cause.Kind, cause.isSystemError()
}

// checkedError reads a check that there was no error, or a wait that ran out.
func (e Exception) checkedError() (result.Kind, bool) {
	for _, link := range append(e.chain(), e) {
		if pollRanOut().MatchString(link.Message) {
			return result.Timeout, true
		}
	}
	var kind result.Kind
	if _, comparison, _, ok := splitAssert(e.Message); ok {
		kind = Exception{Classes: captured(pytestNoError, comparison)}.classKind()
	} else if thrown := captured(unexpectedThrow, text.Elide(e.Message, searchedBytes)); thrown != nil {
		kind, _ = ErrorText(thrown[0])
	}
	return kind, kind.FailedCall()
}

// ownWords returns the text of a failure that the test raised outright.
func (e Exception) ownWords() (string, bool) {
	if remark, comparison, explanation, ok := splitAssert(e.Message); ok {
		// The remark on a search in the answer is likely to quote that answer.
		isOutright := !strings.HasPrefix(explanation, "\n +") && !strings.Contains(e.Subject, " in ")
		return remark, (comparison == "False" || comparison == "0") && isOutright
	}
	if e.Expected != "" || e.Actual != "" || withOperands().MatchString(text.Elide(e.Message, searchedBytes)) {
		return "", false
	}
	line := maskQuotes(text.FirstLine(e.Message))
	return e.Message, e.class() != "AssertionError" || len(line) <= shortRemark ||
		sdkError().MatchString(line[:citationStart(line)])
}

// assertionSummary leaves out pytest's account of where each operand came from.
func assertionSummary(message string) string {
	remark, comparison, explanation, ok := splitAssert(message)
	switch {
	case !ok:
		return message
	case comparison == "False" && remark != "":
		return remark
	case comparison == "False":
		return "assert False " + strings.TrimLeft(text.FirstLine(strings.TrimPrefix(explanation, "\n")), " +")
	case remark != "":
		return shorten(remark, 2*operandBytes) + " (assert " + shorten(comparison, operandBytes) + ")"
	}
	return "assert " + comparison
}
