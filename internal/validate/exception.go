package validate

import (
	"strings"

	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// The parts of a clause such as "upstream connection was reset by peer", in lower case.
const (
	transportNoun = `(?:connection|request|operation|read|stream|socket)`
	serviceNoun   = `(?:write|server|peer|host|upstream|handshake|network|response|event loop|deadline|rate(?: limit)?|` +
		`quota|(?:context|token) (?:length|window|limit)|api(?: key)?|authentication|fetch|timeout(?: of \d+ ?\w+)?|` +
		`(?:certificate|name) (?:verify|verification|resolution))`
	faultModifier  = `(?:(?:existing|remote|upstream|endpoint|http|tls|ssl|api|llm|model|client|daily) )*`
	faultAuxiliary = `(?: (?:was|is|has|forcibly|unexpectedly))* `
	faultVerb      = `(?:timed out|timeout|error|failed|refused|reset|closed|aborted|disconnected|exceeded|exhausted|` +
		`unreachable|hang up)`
	faultTail = `(?: (?:unexpectedly|prematurely|by (?:the )?(?:peer|server|remote \w+)|due to timeout|after \d[\w.]* ?\w*|` +
		`(?:connection )?(?:without|before) (?:sending |receiving )?(?:an? |complete )*(?:response|message body|data)))`

	// faultClause is stricter with an article, or with a verb that everyday events share: "The deadline was exceeded"
	// and "Request cancelled" are good answers.
	faultClause = `(?:(?:the |your |this |an )?` + faultModifier + transportNoun + `|` + faultModifier + serviceNoun + `)` +
		faultAuxiliary + `(?:` + faultVerb + faultTail + `*|(?:ended|lost|terminated|cancell?ed)` + faultTail + `+)`

	// faultClass is the end of the name of an exception's class.
	faultClass = `(?:Error|Exception|Timeout|Exceeded|Exhausted|Unavailable|Disconnected|Refused)`
)

var (
	// printedException matches the ways in which runtimes print an exception, or a code with its message.
	printedException = lazy.Compile(`^(?:(?:\w+(?:\.|::))+\w+` + faultClass + `(?:$|: | with #<)|` +
		`(?:\('[^']*', )?[\w.]*` + faultClass + `\((?:['"]|\w+=|\d+, |\)$)|` +
		`\[[A-Z]+: [A-Z]+_[A-Z_]+\]|curl: \(\d+\)|(?:\d+ )?[A-Z]+_(?:EXHAUSTED|EXCEEDED|DENIED|ARGUMENT): |` +
		`(?:x509|tls|http2|net/http): \w+ \w+ \w|[^:\n]+: line \d+ column \d+ \(char \d|` +
		`(?:Client|Server) error '[45]\d\d |(?:net::)?ERR_[A-Z_]+$|` +
		`(?:\w+\.)*\w+\(\) (?:missing \d+ required|got (?:an unexpected|multiple)|takes .* given$|argument .*must be))`)

	// A runtime's complaint opens with what is wrong or with the thing at fault, and never with an article.
	complaintOpening = lazy.Compile(`^(?:cannot|can't|can only|could not|couldn't|unable to|failed to|invalid|unexpected|` +
		`unsupported|unhashable|unknown|expected|not enough|too many|no (?:such|module)|` +
		`(?:type )?object|module|argument|local variable|\w+ indices|'[^' ]+' (?:object|codec|not supported))\b`)
	complaintWord = lazy.Compile(`\b(?:cannot|can't|can only|not|no|unable|failed|invalid|unexpected|unsupported|unhashable|` +
		`unknown|got|too many|must be)\b`)
	// machineDetail matches what a program fills into its message: a quoted name, a type, an address or a position.
	machineDetail = lazy.Compile(`(?:^|[ (])'[\w.<>/-]+'|\b(?:of type|nonetype|0x[0-9a-f]+|in position \d|at position \d)|` +
		`[a-z\d]:\d{4,5}\b|\(expected \d|, not (?:str|int|list|dict)$`)
)

// isBareException reports whether s is the one-line text of an exception, with no label to say so. Unlike a sentence
// about a fault, it has no full stop and addresses nobody.
func isBareException(s string) bool {
	if printedException().MatchString(head(s, labelBytes)) {
		return true
	}
	if len(s) > 2*labelBytes || strings.Contains(s, "\n") {
		return false
	}
	lower := strings.ToLower(s)
	// An error code is such a text with underscores. One that ends in "error" may be a classifier's label.
	if !strings.Contains(s, " ") && strings.Contains(s, "_") && !strings.HasSuffix(lower, "error") {
		return wholeFault().MatchString(strings.ReplaceAll(lower, "_", " "))
	}
	return !strings.ContainsAny(s[max(0, len(s)-1):], ".!?") && complaintOpening().MatchString(lower) &&
		complaintWord().MatchString(lower) && machineDetail().MatchString(lower) && !strings.Contains(lower, " you")
}
