package classify

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// A Report is a JUnit report's account of one failure.
type Report struct {
	// Error is set for an <error> element, which is never an assertion.
	Error               bool
	Type, Message, Body string
	// Test is the name of the testcase.
	Test string
}

const (
	ruleReportType = "report_type" // the type attribute
	ruleFixture    = "fixture"     // a failure outside the test's own body
)

// thrownLine is "module.Class: message", as Python, Node and Java print an exception.
const thrownLine = `([A-Za-z_$][\w.$\\]*(?:::\w+)*)(?: \[\w+\])?(?::(?: |$)|$)`

// supertestCheck is how supertest words a wrong status or body.
const supertestCheck = `\Aexpected (?:\d{3} "[^"]*", got \d{3} "|body .* to match |(?s:.*) response body, got )`

var (
	reportTypes = map[string]result.Kind{
		// Ginkgo, cargo-nextest and node:test
		"panicked": result.Crash, "timedout": result.Timeout, "interrupted": result.NotRun, "aborted": result.NotRun,
		"test timeout": result.Timeout, "test abort": result.Crash, "execution failure": result.Setup,
		"testTimeoutFailure": result.Timeout, "hookFailed": result.Setup, "cancelledByParent": result.NotRun,
	}

	leadingClass   = lazy.Compile(`(?m)\A` + thrownLine)
	exceptionClass = lazy.Compile(`(?:Error|Exception|ExceptionGroup|\wWarning|Exit|Interrupt)$|^Failed$|^[a-z_][\w.]*\.[A-Z]\w*[a-z]\w*: `)
	// camelCase is a class in a type attribute, where labels are plain words or end in "Failure".
	camelCase      = lazy.Compile(`(?:^|\.)(?:[A-Z][a-z]+){2,}$`)
	assertionClass = lazy.Compile(`Assert|Expectation|Comparison|MultipleFailures|ConditionNotSatisfied|(?:^|\.)Failed$|^Xunit\.Sdk\.|^org\.(?:opentest4j|mockito\.exceptions\.verification)\.`)
	// jest, Playwright and supertest raise a plain Error for a failed expectation.
	jestCheck  = lazy.Compile(`\A(?:[^\n]*\n\n)?(?:expect[.(]|assert(?:\.\w+)?\()|` + supertestCheck)
	stackFrame = lazy.Compile(`\n\s+at \S+(?: \(.*|\(.*|:\d+:\d+)(?:\n|\z)`)

	pythonChain = lazy.Compile(`\n(?:The above exception was the direct cause of the following exception|During handling of the above exception, another exception occurred):\n`)
	pythonRaise = lazy.Compile(`(?m)^(?:E +)?` + thrownLine + `(.*)`)
	causeLine   = lazy.Compile(`(?m)^(?:Caused [bB]y| *\[?cause\]?): ` + thrownLine + `(.*)`)

	// pytest ends a traceback with the place and the class of its exception.
	pytestFooter = lazy.Compile(`\A\S+\.py:\d+: (\w+)\z`)
	pytestGroup  = lazy.Compile(`(?s)\A(\w+)\(['"]?(.*?)['"]?\) \[single exception in \w*ExceptionGroup\]\z`)
	// jest prints its timeouts and thrown values without a class, as pytest does a strict XPASS.
	notACheck     = lazy.Compile(`\A(?:thrown: |:? ?Timeout - |\[XPASS\(strict\)\])`)
	pytestFixture = lazy.Compile(`(?s)\Afailed on (?:setup|teardown) with "(.*?)"?\z`)
	ginkgoNode    = lazy.Compile(`(?m)^In \[([\w ()]+)\] at: (.*):(\d+)`)
	goEntry       = lazy.Compile(`(?m)^( *)[^\s:]+\.go:\d+:(?: |$)`)
	goPanic       = lazy.Compile(`(?m)^((?:panic|fatal error): .*)\n(?s:.*)^goroutine \d+ .*\[`)
	goBuild       = lazy.Compile(`(?m)^FAIL\s.*\[(?:build|setup) failed\]$`)
)

// Text is the report's own account of the failure.
func (r Report) Text() string {
	if strings.Contains(r.Body, r.Message) {
		return strings.TrimSpace(r.Body)
	}
	return strings.TrimSpace(r.Message + "\n" + strings.TrimSpace(r.Body))
}

func reportedCause(report Report) Cause {
	whole := strings.TrimSpace(report.Text() + "\n" + report.Type)
	clean := func(s string) string { return strings.Trim(text.Clean(text.HeadTail(s, 8*keptBytes)), "\n") }
	report.Message, report.Body = clean(report.Message), clean(report.Body)
	cause := report.cause()
	if report.Error && cause.Kind == result.Assertion {
		cause.Kind, cause.Rule = result.Unknown, ruleException
	}
	cause.text = whole
	return cause.finished()
}

func (r Report) cause() Cause {
	if kind, ok := reportTypes[r.Type]; ok {
		return Cause{Kind: kind, Rule: ruleReportType, Message: cmp.Or(r.Message, r.Body, r.Type)}
	}
	if node := ginkgoNode().FindStringSubmatch(r.Body); node != nil {
		return r.ginkgoCause(node[1], node[2], node[3])
	}
	if inner := captured(pytestFixture, r.Message); inner != nil {
		exception := Report{Message: inner[0], Body: r.Body, Error: true}.exception()
		exception.Kind, exception.Rule = result.Setup, ruleFixture
		return exception.cause()
	}
	if r.Error && r.Message == "collection failure" {
		return Cause{Kind: result.Build, Rule: ruleFixture, Message: r.Message + ": " + text.LastLine(r.Body)}
	}
	if thrown := r.unwrapped(); thrown != nil {
		causes := make([]Cause, len(thrown))
		for i, exception := range thrown {
			causes[i] = r.inHook(exception).cause()
		}
		return gravest(causes, nil)
	}
	exception := r.inHook(r.exception())
	// go-junit-report and gotestsum give every failure the message "Failed".
	if len(exception.Classes) == 0 || r.Message == "Failed" || goEntry().MatchString(text.FirstLine(r.Message)) {
		if cause, ok := goCause(r.Body); ok {
			return cause
		}
		if cause, ok := goCause(r.Message); ok {
			return cause
		}
	}
	return exception.cause()
}

// unwrapped returns what a test threw, for the producers that wrap that in words of their own. It is nil for the others.
func (r Report) unwrapped() []Exception {
	for _, read := range []func(Report) []Exception{fromNodeTest, fromPlaywright, fromCypress, fromMocha, fromDotNet} {
		if thrown := read(r); thrown != nil {
			return thrown
		}
	}
	return nil
}

// inHook marks e as a failure of the set-up if the report shows that it came from a hook.
func (r Report) inHook(e Exception) Exception {
	if mochaHook().MatchString(r.Test) || cypressHook().MatchString(r.Message) || dotNetHook().MatchString(r.Message) {
		e.Kind, e.Rule = result.Setup, ruleFixture
	}
	return e
}

func (r Report) ginkgoCause(node, file, line string) Cause {
	cause := Entry{Text: "\n" + r.Message}.cause()
	if node != "It" && !cause.isSystemError() {
		cause.Kind, cause.Rule = result.Setup, ruleFixture
	}
	cause.File = file
	cause.Line, _ = strconv.Atoi(line)
	return cause
}

// exception finds the class in the type or else at the start of the text,
// since pytest and jest write whatever a test threw as a failure of no type.
func (r Report) exception() Exception {
	message, body := strings.TrimSpace(r.Message), strings.TrimSpace(r.Body)
	// A message may be a placeholder, or only the first line of the body.
	if message == "" || body != "" && (strings.EqualFold(message, "failed") || strings.HasPrefix(body, message)) {
		message = body
	}
	if frame := stackFrame().FindStringIndex(message); frame != nil {
		message = message[:frame[0]]
	}
	e := Exception{Message: message, Causes: causesIn(r.Body)}
	switch leading := leadingClass().FindStringSubmatch(message); {
	case strings.HasSuffix(r.Message, "ExceptionGroup]"):
		e.Classes = []string{"ExceptionGroup"}
		if only := pytestGroup().FindStringSubmatch(r.Message); only != nil {
			e.Classes, e.Message = only[1:2], strings.ReplaceAll(only[2], `\n`, "\n")
		}
	case isClass(r.Type, "") || camelCase().MatchString(r.Type) && !strings.HasSuffix(r.Type, "Failure"):
		e.Classes = []string{r.Type}
	case leading != nil && isClass(leading[1], leading[0]):
		e.Classes, e.Message = leading[1:2], message[len(leading[0]):]
	default:
		e.Classes = captured(pytestFooter, text.LastLine(body))
	}
	class := strings.Join(e.Classes, "")
	e.Assertion = !r.Error && !notACheck().MatchString(message) &&
		(e.Classes == nil || assertionClass().MatchString(class) ||
			class == "Error" && jestCheck().MatchString(e.cleaned().Message))
	return e
}

// isClass tells an exception's class from a label such as "failed" or "Note".
// Printed is the name with what follows it, where it was found in a text.
func isClass(name, printed string) bool {
	return exceptionClass().MatchString(name) || exceptionClass().MatchString(printed) ||
		!strings.Contains(name, " ") && Exception{Classes: []string{name}}.classKind() != ""
}

// causesIn reads the chain of exceptions in a Python, Java or Node stack trace.
func causesIn(body string) []Exception {
	const most = 16
	var causes []Exception
	add := func(match []string) {
		causes = append(causes, Exception{
			Classes: match[1:2], Message: match[2], Assertion: assertionClass().MatchString(match[1]),
		})
	}
	traces := pythonChain().Split(body, most)
	for _, trace := range slices.Backward(traces[:max(len(traces)-1, 0)]) {
		for _, match := range slices.Backward(pythonRaise().FindAllStringSubmatch(trace, -1)) {
			if isClass(match[1], match[0]) {
				add(match)
				break
			}
		}
	}
	if strings.Contains(body, "ause") {
		for _, match := range causeLine().FindAllStringSubmatch(body, most) {
			add(match)
		}
	}
	return causes
}

// goCause reads output that go test printed, however it has been indented since.
func goCause(output string) (Cause, bool) {
	if line := goBuild().FindString(output); line != "" {
		return Cause{Kind: result.Build, Rule: ruleFixture, Message: line}, true
	}
	if line := captured(goPanic, output); line != nil || strings.HasPrefix(output, "panic: ") {
		return GoCrash(append(line, output)[0]), true
	}
	if !strings.Contains(output, ".go:") {
		return Cause{}, false
	}
	first := goEntry().FindStringSubmatch(output)
	if first == nil {
		return Cause{}, false
	}
	margin := max(len(first[1]), len(indent))
	var collected GoOutput
	for line := range strings.SplitSeq(output, "\n") {
		bare := strings.TrimLeft(line, " ")
		if depth := len(line) - len(bare); depth > margin {
			collected.Add(indent+indent+line[min(depth, margin+len(indent)):], LevelUnknown)
		} else if depth >= len(first[1]) {
			collected.Add(indent+bare, LevelUnknown)
		}
	}
	return gravest(GoFailure{Entries: collected.Entries()}.causes(), nil), true
}
