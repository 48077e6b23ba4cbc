package classify

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// An application that catches an error often pastes its text into a result or a log line. This file tells such a text
// from an answer about errors by its shape: a few words, then an error as a library prints it, and nothing that explains
// it. Wording is the weakest evidence, so this is tried only when all else says "assertion".

const rulePasted = "pasted_error"

const (
	// mostLead is how many bytes of its own an application puts before the error.
	mostLead = 120
	// mostPasted is how many texts of an attempt are read.
	mostPasted = 1000
	// recognisable is how much of an error is looked for in the test's source.
	recognisable = 40
)

var (
	// explanation marks a text that talks about an error, before or after it quotes one.
	explanation = lazy.AnyOf(`\b(?:means?|meaning|indicates?|happens|occurs|usually|typically|often|caused by a|`+
		`for example|e\.g\.|such as|if you|when you|you (?:can|should|may|might|will|see|get|are|need)|you're|to fix|`+
		`is (?:an?|the|what|raised|returned|thrown))\b`, "`")
	// setting marks a log line that tells how a client is set up, and not what befell it.
	setting      = lazy.AnyOf(`timeout\W{1,3}\d`, `\b(?:status|code)\W{1,3}2\d\d\b`)
	lastLabel    = lazy.Compile(`(?i)\b(?:err|error|failed|failure|cause)["']?[:=] ?["']?$`)
	stringEnd    = lazy.Compile(`^"(?:[,}\]]|$)`)
	errorBody    = lazy.Compile(`(?s)\{.*\}`)
	matcherWords = lazy.Compile(`(?:^|: )expected |^expect\(|^Expected values `)
	foundLine    = lazy.Compile(`(?im)^[ \t]*(?:got|actual|received|have)[ \t]*:.*`)
	wantedLine   = lazy.Compile(`(?im)^[ \t]*(?:want(?:ed)?|expected)[ \t]*:.*`)
	// wantedText is where a failure turns to what the test expected.
	wantedText = lazy.AnyOf(
		`[,;]? \(?(?:want(?:ed)?|does not contain|to (?:contain|include|match|be|(?:deep(?:ly)? |strictly )?equal))\b`,
		`^\s*(?:expected\s*:|-)`, `\b(?:expected|want(?:ed)?) (?:http |status |code |error )*\d{3}\b`)
)

// pastedError finds an error's text among a failure's messages, its values and what the attempt printed.
func (f Facts) pastedError(source func() string) (Cause, bool) {
	texts := f.texts()
	for _, candidate := range texts[:min(len(texts), mostPasted)] {
		// An error that the test's own file spells out is its input, or a scripted answer. Without the file, it may be.
		err, kind := pastedIn(candidate)
		if kind == "" || source() == "" {
			continue
		}
		// A label that the file lacks is the application's own word that this is an error.
		lead, _, _ := strings.Cut(candidate, err)
		if !spellsOut(source(), lastLabel().FindString(lead)+err) {
			return Cause{Kind: kind, Rule: rulePasted, Message: err}, true
		}
	}
	return Cause{}, false
}

// spellsOut reports whether s holds the start of err. If err is a string in a record, what follows it is left out.
func spellsOut(s, err string) bool {
	if end := strings.IndexByte(err, '"'); end > 0 && stringEnd().MatchString(err[end:]) {
		err = err[:end]
	}
	return strings.Contains(s, err[:min(len(err), recognisable)])
}

// pastedIn returns the error that a line ends in, or no kind.
func pastedIn(line string) (err string, kind result.Kind) {
	line = strings.TrimSpace(line[:min(len(line), keptLine)])
	for _, match := range libraryError().FindAllStringSubmatchIndex(line, mostClauses) {
		if err, kind := pastedAt(line[:match[2]], line[match[2]:]); kind != "" {
			return err, kind
		}
	}
	for _, match := range failureLabel().FindAllStringSubmatchIndex(line, mostClauses) {
		words := strings.Fields(line[match[2]:match[3]])
		if kind, _ := systemKind(strings.Join(words[:min(len(words), clauseWords)], " ")); kind.FailedCall() {
			return pastedAt(line[:match[2]], line[match[2]:])
		}
	}
	if mark := machineLine().FindStringIndex(line); mark != nil {
		own := beforeAnswer(line[mark[0]:])
		if kind, _ := systemKind(own); kind.FailedCall() && !explanation().MatchString(own) && !setting().MatchString(own) {
			return own, kind
		}
	}
	return "", ""
}

// pastedAt gives the kind of what looks like an error, unless the words around it are an answer's.
func pastedAt(lead, err string) (_ string, kind result.Kind) {
	// In a printed record, each field starts afresh.
	if start := fieldStart().FindAllStringIndex(lead, -1); start != nil {
		lead = lead[start[len(start)-1][0]:]
	}
	// After the application's own label, even a sentence is an error.
	if len(lead) > mostLead || inSentence().MatchString(err) && !lastLabel().MatchString(lead) {
		return "", ""
	}
	// A provider's own message may well give advice, and any error may quote a command to run.
	rest := strings.ReplaceAll(errorBody().ReplaceAllString(err, ""), "`", "")
	if explanation().MatchString(lead) || !providerMessage().MatchString(err) && explanation().MatchString(rest) {
		return "", ""
	}
	kind, _ = systemKind(err)
	status := firstNumber(leadingStatus, err)
	if byStatus, ok := statusKind(status); ok && kind != result.Quota {
		kind = byStatus
	}
	switch {
	case kind != "":
	case missingKey().MatchString(err):
		kind = result.Setup
	case runtimeError().MatchString(err), status != 0 && requestError().MatchString(err):
		kind = result.Unknown
	}
	return strings.TrimRight(err, `"')]`), kind
}

// texts lists the lines in which an error may have been pasted.
func (f Facts) texts() (texts []string) {
	for _, raised := range f.Raised {
		for _, value := range slices.Concat(raised.Compared, raised.Nearby) {
			if value.IsText {
				texts = append(texts, text.LastLine(value.Message))
				if !explanation().MatchString(value.Message) {
					texts = append(texts, text.FirstLine(value.Message))
				}
			}
		}
		message := raised.cleaned().Message
		if remark, _, _, isPytest := splitAssert(message); isPytest {
			message = remark
		} else if operands := matcherWords().FindStringIndex(message); operands != nil && raised.Subject != "" {
			// The runner has searched the real values, and knows which of them the test expected.
			message = message[:operands[0]]
		}
		texts = append(texts, foundIn(message)...)
	}
	if f.Go != nil {
		for _, i := range deciding(f.Go.Entries) {
			message := f.Go.Entries[i].Text
			if isTestify(message) {
				found, _ := comparedValues(message)
				message = found + "\n" + testifyField(message, "Messages")
			}
			texts = append(texts, foundIn(message)...)
		}
	}
	printed := strings.Split(f.Printed, "\n")
	for _, logged := range f.Logged {
		if logged.Error.IsText {
			printed = append(printed, strings.Split(logged.Line, "\n")...)
		}
	}
	// A client that tries again has not failed yet, whatever it printed before.
	for _, line := range slices.Backward(printed) {
		if announcesRetry(line) {
			break
		}
		texts = append(texts, unescaped(line))
	}
	return texts
}

// foundIn returns the lines of a failure's message that may show what was found, without what the test wanted, and each
// string that they quote.
func foundIn(message string) (texts []string) {
	for _, line := range wantedLine().FindAllString(message, mostClauses) {
		if _, kind := pastedIn(line); kind != "" {
			// The test wanted a text about an error, so the one that it found is about an error too.
			return nil
		}
	}
	lines := slices.Concat([]string{text.FirstLine(message)}, foundLine().FindAllString(message, mostClauses))
	if all := strings.Split(message, "\n"); len(all) <= mostLines && !explanation().MatchString(message) {
		lines = slices.DeleteFunc(all, wantedLine().MatchString)
	}
	for _, line := range slices.Compact(append(lines, text.LastLine(message))) {
		line = line[:min(len(line), keptLine)]
		if wanted := wantedText().FindStringIndex(maskQuotes(line)); wanted != nil {
			line = line[:wanted[0]]
		}
		texts = append(texts, unescaped(line))
		// The quotes of an answer's own are not strings of their own.
		if !explanation().MatchString(errorBody().ReplaceAllString(line, "")) || record().MatchString(line) {
			for _, quote := range quoted().FindAllString(line, mostClauses) {
				texts = append(texts, unescaped(strings.Trim(quote, `"'`)))
			}
		}
	}
	return texts
}

func unescaped(s string) string {
	return strings.NewReplacer(`\"`, `"`, `\'`, `'`, `\n`, " ").Replace(s)
}

// withPastedError amends the cause of an attempt that seems to have failed an assertion.
func (f Facts) withPastedError(cause Cause, file string) Cause {
	if cause.isSystemError() || f.Declared != nil {
		return cause
	}
	source := sync.OnceValue(func() string {
		if f.ReadSource == nil {
			return ""
		}
		return unescaped(f.ReadSource(cmp.Or(cause.File, file)))
	})
	if pasted, ok := f.pastedError(source); ok {
		if cause.Kind, cause.Rule = pasted.Kind, pasted.Rule; !spellsOut(cause.Message, pasted.Message) {
			cause.Message = shorten(cause.Message, operandBytes) + ", with " + shorten(pasted.Message, 2*operandBytes)
		}
	}
	return cause
}
