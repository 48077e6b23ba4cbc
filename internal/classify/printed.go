package classify

import (
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// This file reads the errors that a failed check printed, for when its values are out of reach, as in a JUnit report.

// state is an operand that says how something ended and cannot be an answer: a flag, a phase or an exit code.
const state = `(?:true|false|none|null|undefined|[-+]?\d{1,3}|<[\w.]+: [^>]*>|["']?(?:` +
	`fail(?:ed|ure)?|error(?:ed)?|success(?:ful)?|succeeded|completed?|done|finished|ok|ready|running|pending|` +
	`cancell?ed|aborted|expired|incomplete|timeout|timed_out|stop|fulfilled|rejected)["']?)`

var (
	pytestState = lazy.Compile(`(?i)^(?:not )?` + state + `(?: (?:[!=]=|is(?: not)?) ` + state + `| (?:not )?in [\[({].*)?$`)
	// stateChecks have the test's remark as their group.
	stateChecks = []lazy.Regexp{
		// unittest
		lazy.Compile(`(?is)\A(?:` + state + ` (?:is not|!=) ` + state + `|unexpectedly None)(?:\n.*?)? : (.*)`),
		// chai and vitest
		lazy.Compile(`(?is)\A(.*): expected ` + state +
			` (?:not )?to (?:be|(?:deeply |strictly )?equal) (?:truthy|falsy|defined|` +
			state + `)(?: // Object\.is equality)?\z`),
		// JUnit
		lazy.Compile(`(?is)\A(.*?)(?: ==>)? expected: ?<` + state + `> but was: ?<` + state + `>`),
	}
	isState = lazy.Compile(`(?i)^` + state + `$`)
	// computed is an expression that works on a value, which may be the answer, where a flag is only read.
	computed       = lazy.Compile(`\w\([^)]|\s(?:in|[<>]=?)\s|\.length\b`)
	lookup         = lazy.Compile(`\.get\(`)
	pytestComputed = lazy.Compile(`\A\n \+ +where \S+ = (?:<[^\n]*>|[\w.]+)\([^\n]+\)(?:\n|\z)`)

	// answerLabel is where a message starts to cite or describe the answer.
	answerLabel = lazy.AnyOf(`\b(?:answer|reply|completion|summary|transcript|content|judge|assistant|prompt|question)(?: was| is|["'])? ?[:=]`,
		`\b(?:said|says|replied|answered|wrote)\b`, `\b(?:mention|explain|describe?|discuss)(?:s|es|ing|ed)?\b`)
	clauseStart = lazy.Compile(`^|: |=|\(|\. | - `)
	listItem    = lazy.Compile(`^(?:[-*#]|\d+\.)`)
	// machineError is a form that errors have and sentences do not.
	machineError = lazy.Compile(`\bError code: \d{3} - |\[(?:Errno|WinError) -?\d+\]|\b\d{3} (?:Server|Client) Error: `)
	// quotedError is a field of any name whose text starts as only an error does.
	quotedError = lazy.Compile(`[:=] ?["']((?:[\w.]+(?:Error|Exception): |Error code: \d{3} - ).*)`)
	// failedRequest is a request's method or path, and the status of its response.
	failedRequest = lazy.Compile(`(?:\b(?:GET|POST|PUT|PATCH|DELETE) \S+|(?:^|\s)/\S+|\b(?i:request|endpoint|server|API))` +
		` (?:returned|answered|gave|responded(?: with)?|failed with|->) (?:HTTP |status )?(\d{3})(?:$|[:,(]|\. | [A-Z(-])`)

	errorField     = lazy.Compile(`(?i)(?:[({,] ?|^\+ +)["']?(?:error|exception|error_?message)["']?(?:: |=)`)
	fieldEnd       = lazy.Compile(`, ["']?\w+["']?(?:: |=)`)
	printedError   = lazy.Compile(`(?:^(?:assert |expected )?(?:not )?|[\[(=] ?|[,:] )([A-Z]\w*(?:Error|Exception|Timeout))\(|\[ ?(\w*Error): ([^\]]*)`)
	pytestOperands = lazy.Compile(`^(?: \+ +(?:where|and) | +(?:Left contains|At index \d+ diff|\{'))`)
	jestOperands   = lazy.Compile(`^Received[\w ]*: `)
	jestRecordDiff = lazy.Compile(`(?m)^[-+ ] (?:Object \{|Array \[)`)
	statusDiff     = lazy.Compile(`(?m)^- +"status(?:Code)?": (\d{3}),?\n\+ +"status(?:Code)?": (\d{3}),?$|` +
		`^Expected path: "status(?:Code)?"\n+Expected value: (\d{3})\nReceived value: (\d{3})`)
)

const (
	// clauseWords is how far into a clause an error shows itself. Later than that, a sentence is talking about one.
	clauseWords = 5
	mostLines   = 40
	mostClauses = 12
)

// errorFieldKind reads a text that is said to be an error, but may be a checker's verdict that quotes the answer.
func errorFieldKind(message string) result.Kind {
	line := text.FirstLine(message)
	if kind, ok := statusKind(firstNumber(failedRequest, line)); ok {
		return kind
	}
	if strings.HasPrefix(line, "{") || machineError().MatchString(beforeAnswer(maskQuotes(line))) {
		kind, _ := ErrorText(message)
		return kind
	}
	if strings.HasPrefix(line, "Traceback (") {
		message = text.LastLine(message)
	}
	return plainCause(message).Kind
}

func beforeAnswer(s string) string {
	if label := answerLabel().FindStringIndex(s); label != nil {
		return s[:label[0]]
	}
	return s
}

// stateRemark returns the test's own message on a check of a flag, a phase or an exit code.
func (e Exception) stateRemark() (string, bool) {
	isComputed := computed().MatchString(lookup().ReplaceAllString(e.Subject, " "))
	if remark, comparison, explanation, ok := splitAssert(e.Message); ok {
		isComputed = isComputed || e.Subject == "" && pytestComputed().MatchString(explanation)
		return remark, !isComputed && pytestState().MatchString(comparison)
	}
	if isComputed {
		return "", false
	}
	for _, check := range stateChecks {
		if remark := captured(check, e.Message); remark != nil {
			// Without its source, a boolean may be the result of a search in the answer that the remark quotes.
			return remark[0], e.Subject != "" || !strings.Contains(strings.ToLower(e.Message), "false") ||
				sdkError().MatchString(remark[0])
		}
	}
	// node:assert puts the remark in the place of its own message, as does a test that fails itself under a condition.
	return e.Message, e.Subject != "" &&
		(isState().MatchString(e.Actual) || e.Actual == "" && !withOperands().MatchString(e.Message))
}

// remarkKind finds a provider's error at the start of a clause. A process prints its own last, so those lines go first.
func remarkKind(remark string) (result.Kind, bool) {
	lines := strings.Split(beforeAnswer(remark), "\n")
	if len(lines) > mostLines {
		lines = slices.Delete(lines, 1, len(lines)-mostLines)
	}
	for _, line := range slices.Backward(lines) {
		line = strings.TrimSpace(line)
		if listItem().MatchString(line) {
			continue
		}
		masked := maskQuotes(line)
		kind, ok := statusKind(firstNumber(failedRequest, masked))
		if field := captured(quotedError, line); field != nil && !ok {
			kind = errorFieldKind(field[0])
			ok = kind.FailedCall()
		}
		own := expectation().ReplaceAllString(strings.NewReplacer("[", "(", "]", ")").Replace(masked), "")
		for _, start := range clauseStart().FindAllStringIndex(own, mostClauses) {
			if words := strings.Fields(own[start[1]:]); !ok {
				kind, _ = systemKind(strings.Join(words[:min(len(words), clauseWords)], " "))
				ok = kind.FailedCall()
			}
		}
		if ok && quotaError().MatchString(line) || quotaError().MatchString(masked) {
			return result.Quota, true
		}
		if ok {
			return kind, true
		}
	}
	return "", false
}

// printedKind finds an exception, or a provider's error in an error field, in the records that a failed check printed.
func (e Exception) printedKind() (result.Kind, bool) {
	for _, line := range e.recordLines() {
		line = line[:min(len(line), keptLine)]
		masked := maskQuotes(line)
		quotes := quoted().FindAllStringIndex(line, -1)
		isQuoted := func(at int) bool {
			return slices.ContainsFunc(quotes, func(quote []int) bool { return quote[0] < at && at < quote[1] })
		}
		for _, match := range printedError().FindAllStringSubmatch(masked, mostClauses) {
			printed := Exception{Classes: []string{match[1] + match[2]}, Message: match[3]}
			if kind, ok := printed.callKind(); ok {
				return kind, true
			}
		}
		for _, field := range errorField().FindAllStringIndex(line, mostClauses) {
			value := line[field[1]:]
			if noError().MatchString(value) {
				continue
			}
			if quote := quoted().FindStringIndex(value); quote != nil && quote[0] == 0 {
				value = strings.Trim(value[:quote[1]], `"'`)
			} else if end := fieldEnd().FindStringIndex(value); end != nil && !strings.HasPrefix(value, "{") {
				value = value[:end[0]]
			}
			if kind := errorFieldKind(value); kind.FailedCall() && !isQuoted(field[0]) {
				return kind, true
			}
		}
	}
	return "", false
}

// recordLines picks the lines of a message that show values as code, and so have any answer in quotes.
func (e Exception) recordLines() []string {
	remark, comparison, rest, isPytest := splitAssert(e.Message)
	if !isPytest {
		remark, rest, _ = strings.Cut(e.Message, "\n")
	}
	remark = text.FirstLine(remark)
	lines := []string{remark[:len(beforeAnswer(maskQuotes(remark)))]}
	if e.Subject != "" {
		// The runner has searched the real values, and knows which of them the test expected.
		if !isPytest && withOperands().MatchString(remark) {
			return nil
		}
		return lines
	}
	lines = append(lines, comparison)
	isDiff := jestRecordDiff().MatchString(rest)
	for line := range strings.SplitSeq(rest, "\n") {
		shows := isPytest && pytestOperands().MatchString(line) || jestOperands().MatchString(line) ||
			isDiff && strings.HasPrefix(line, "+ ")
		if shows && len(lines) < mostLines {
			lines = append(lines, line)
		}
	}
	return lines
}
