package classify

import (
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

const answerNoun = `(?:response|answer|reply|output|content|text|completion|summary|result|transcript|body|story|translation|prompt|question|query|input|args|arguments)s?`

var (
	// quoted takes an unclosed quote to the end of the line.
	quoted = lazy.Compile(`"(?:[^"\\]|\\.)*"?|` + "`[^`]*`" + `|“[^”]*”|\B'(?:[^']|\b'\b){3,}'\B`)

	// citation is where a test stops speaking and starts to cite or describe the answer.
	citation = lazy.AnyOf(`\b(?:got|actual|said|says|replied|answered|wrote|found in|so far)\b`,
		`\b(?:was|have|received|instead|in|assistant|judge|(?:model|agent|llm) returned|reason(?:ing)?):`,
		`\b(?:mention|contain|include?|match|explain|describe?|discuss|lack)(?:s|es|ing|ed)?\b`,
		`\b(?:none|any|one|all) of\b`, `\b(?:keyword|phrase|substring)s?\b`, `\(-(?:want|got)`,
		// A score above zero shows that a judge did answer, and its reason follows. A whole number may be a count
		// instead, so it needs a scale or a comparison.
		`\b(?:score[ds]?|grade[ds]?|rat(?:ed|ing))\b\W{1,3}`+
			`(?:0?\.0*[1-9]|[1-9]\d*(?:\.\d| ?[/<]|,? \(?(?:is |was )?(?:under|below|less|out of|want|expected)))`,
		`\b\d+ (?:words|characters|sentences)\b[^:]*:`, ` = `, `\b`+answerNoun+`(?: was| is)?(?: \([^)]*\))? ?[:=]`)
	// failedStep is a step that failed on an answer; what follows is its error and not the answer.
	failedStep = lazy.AnyOf(`\b(?:(?:failed to|unable to|could not|couldn't|cannot|can't|error|err|while|waiting for) (?:\w+ ){0,3}|(?:get|read|fetch|stream|decod|pars|unmarshal|generat|creat|send|receiv|request|run)(?:e|l?ing|ting|ning)? (?:the )?|chat )` + answerNoun + `:$`)
	// statusLabel names a status, where " = " or "got" does not lead to an answer.
	statusLabel = lazy.AnyOf(`\b(?:status(?: ?code)?|http) = $`)

	// unwantedError introduces an error that the test did not expect.
	unwantedError = lazy.AnyOf(`\bunexpected err(?:or)?\b[^:]*:`,
		`\b(?:got|received|returned|gave) (?:an |unexpected )?err(?:or)?\b`, `\berr(?:or)? ?= ?`,
		`\b(?:expected|want(?:ed)?) (?:no err(?:or)?|nil err(?:or)?|err(?:or)? to be nil)\b.{0,40}?(?:got|received|:)`)
	// maybeError introduces an error or a value.
	maybeError = lazy.AnyOf(`\b(?:expected|want(?:ed)?) (?:success|\w+ to succeed)\b[,;]? (?:but )?got:?`,
		`\b(?:error|err|failed|failure): "`, `\b(?:error|err|failed|failure):?$`)
	noError = lazy.Compile(`^[:= ]*(?:<nil>|nil\b|None\b|null\b|false\b|$)`)
	// clientError is how net/http, gRPC and the providers' SDKs open an error.
	clientError = lazy.Compile(`\b(?:Get|Post|Put|Patch|Delete|Head|GET|POST|PUT|PATCH|DELETE) "_*": |rpc error: code|error, status code: \d|operation error \w|` +
		`\bError \d{3}, Message:|googleapi: Error|API returned unexpected status code|received error while streaming|\bexit status \d|\bsignal: \w`)

	// expectation is what the test wanted, which says nothing of what happened.
	expectation = lazy.AnyOf(`\b(?:expect(?:ed|s|ing)?|want(?:ed|s)?|should(?:n't)?)\b[^:;,]*`, `\[[^\]]*\]`)
	unfinished  = lazy.AnyOf(`\b(?:never|did not|didn't|failed to) (?:start|finish|complete|respond|return)(?:ed)?\s*(?:$|[.:,;]|in time|within|after|before|in \d)`, `\bstalled\b`,
		`\bno (?:response|reply|answer) (?:after|within) \d+\S*(?:s|m)\b`, `^timeout\b`, `\b(?:stream|request|call) hung\b`)
	failedDownload = lazy.AnyOf(`\b(?:download|pull)(?:ing)?(?: \S+)?: `)

	wantedStatus = lazy.AnyOf(`\b(?:expected|want(?:ed)?)(?: http)?(?: status)?(?: ?code)?(?: to be| of)?[ :=]+(\d{3})\b`)
	wantedOK     = lazy.AnyOf(`\b(?:expected|want(?:ed)?)(?: http)?(?: status)?[ :=]+(?:2xx|ok|(?:http\.)?statusok)\b`,
		`\bnon-?(?:200|2xx|ok)\b`)
	foundStatus  = lazy.AnyOf(`(?:\b(?:got|actual|received|returned|was|status(?: ?code)?)(?: http)?(?: status)?(?: ?code)?[ :=]+|= )(\d{3})(?:$|[^\w.]|\. )`)
	statusWord   = lazy.AnyOf(`status`, `\bhttp\b`)
	statusReason = lazy.Compile(`^\D*\d{3} (?:Unauthorized|Forbidden|Too Many Requests|Internal Server Error|Bad Gateway|Service Unavailable|Gateway Timeout)(?:$|[,:] ?[{"w])`)
	amountWord   = lazy.AnyOf(`\b(?:words?|tokens?|char(?:acter)?s?|bytes|items?|count|total|sum|len(?:gth)?|amount|price|score|number|answer|value|result)\b`)
)

// plainCause reads a test's free text, in any language. Only the test's own words count: the first line, outside
// quotes, up to where it cites the answer.
func plainCause(message string) Cause {
	message = strings.TrimSpace(message)
	line := maskQuotes(text.FirstLine(message))
	own := line[:citationStart(line)]
	if err, ok := reportedError(message, line, own); ok {
		return errorCheck(err, message)
	}
	rule := ruleHTTPStatus
	kind, ok := comparedStatus(line, own)
	if !ok {
		rule = ruleErrorText
		kind, ok = ownWordsKind(own)
	}
	if !ok {
		kind, ok = possibleErrorKind(message, line, own)
	}
	if !ok {
		return Cause{Kind: result.Assertion, Rule: rulePlain, Message: message}
	}
	if kind != result.Format && quotaError().MatchString(text.FirstLine(message)) {
		kind = result.Quota
	}
	return Cause{Kind: kind, Rule: rule, Message: message}
}

// maskQuotes blanks what is inside quotes and keeps every offset.
func maskQuotes(line string) string {
	return quoted().ReplaceAllStringFunc(line[:min(len(line), keptLine)], func(quote string) string {
		if len(quote) < 2 {
			return quote
		}
		return `"` + strings.Repeat("_", len(quote)-2) + `"`
	})
}

func citationStart(line string) int {
	for _, match := range citation().FindAllStringIndex(line, -1) {
		upTo := line[max(0, match[1]-80):match[1]]
		if !statusLabel().MatchString(upTo) &&
			(!failedStep().MatchString(upTo) || strings.Contains(failedStep().FindString(upTo), " in ")) {
			return match[0]
		}
	}
	return len(line)
}

// comparedStatus recognises "status = 503, want 200" in its many spellings.
func comparedStatus(line, own string) (result.Kind, bool) {
	wanted := wantedStatus().FindStringIndex(line)
	rest := line
	if wanted != nil {
		rest = line[:wanted[0]] + strings.Repeat(" ", wanted[1]-wanted[0]) + line[wanted[1]:]
	}
	found := foundStatus().FindStringIndex(rest)
	// A status that comes later than the start of the citation is part of the answer.
	if found == nil || found[0] > len(own)+1 {
		return "", false
	}
	subject, succeeds := line[:found[1]], wantedOK().MatchString(line)
	if wanted != nil {
		subject = line[:min(len(line), max(found[1], wanted[1])+len(" characters"))]
		succeeds = isSuccess(firstNumber(wantedStatus, line))
	}
	named := statusWord().MatchString(subject)
	labelled := statusWord().MatchString(line[found[0]:found[1]]) || statusReason().MatchString(line[found[0]:])
	if succeeds && (named || !amountWord().MatchString(subject)) || wanted == nil && labelled {
		return statusKind(firstNumber(foundStatus, rest))
	}
	return "", false
}

// reportedError returns the part of message that the test, or the form of the text, declares to be an error.
func reportedError(message, line, own string) (string, bool) {
	if match := clientError().FindStringIndex(line); match != nil && match[0] < len(own) {
		return message, true
	}
	if match := unwantedError().FindStringIndex(line); match != nil && match[0] <= len(own) {
		err := message[match[1]:]
		return err, !noError().MatchString(err)
	}
	return "", false
}

func ownWordsKind(own string) (result.Kind, bool) {
	happened := expectation().ReplaceAllString(own, "")
	kind, ok := ErrorText(happened)
	switch {
	// Without a parser's error, "not valid JSON" is the test's own check.
	case ok && (kind != result.Format || parserError().MatchString(happened) ||
		strings.Contains(happened, ": ") && !strings.Contains(happened, `: "`)):
		return kind, true
	case unfinished().MatchString(happened):
		return result.Timeout, true
	case failedDownload().MatchString(happened):
		return result.Setup, true
	}
	return "", false
}

// possibleErrorKind reads what may be an error or a value, and so counts only if recognised.
func possibleErrorKind(message, line, own string) (result.Kind, bool) {
	if match := maybeError().FindStringIndex(line); match != nil && match[0] < len(own) {
		return ErrorText(text.FirstLine(strings.TrimSpace(message[match[1]:])))
	}
	// A parser's error is its own evidence, even after the answer that it choked on.
	if parseFailure().MatchString(own) && parserError().MatchString(line) {
		return result.Format, true
	}
	return "", false
}
