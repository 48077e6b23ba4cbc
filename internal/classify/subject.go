package classify

import (
	"cmp"
	"strconv"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// A Subject is what the statement that failed a Go test had checked, as its source shows.
type Subject int

// Where several subjects apply, the last of them counts.
const (
	SubjectNone     Subject = iota
	SubjectVerdict          // an error that the test's own files word, without wrapping another
	SubjectState            // a flag, a phase or an exit code
	SubjectDeadline         // a timer or a context that ended a select
	SubjectStatus           // an HTTP status that was to be a success
	SubjectError            // any other error
)

// withSubject amends the cause that e's text alone gives. It never turns a system error into an assertion.
func (e Entry) withSubject(cause Cause) Cause {
	if cause.Kind.Fatal() || cause.Rule == ruleEventually {
		return cause
	}
	found := Cause{Kind: result.Assertion}
	switch e.Subject {
	case SubjectError:
		found = errorCheck(e.Error, "")
		cause.Message = cmp.Or(cause.Message, "the test failed on an error that it did not print")
	case SubjectVerdict:
		found = plainCause(e.Error)
	case SubjectStatus:
		found = failedStatus(e.Error + " " + cause.Message)
	case SubjectDeadline:
		found = Cause{Kind: result.Timeout, Rule: ruleDeadline}
	case SubjectState:
		if kind, ok := remarkKind(e.ownMessage()); ok {
			found = Cause{Kind: kind, Rule: ruleErrorText}
		}
	}
	// The error itself names its kind better than the words around it do.
	if found.isSystemError() && (!cause.isSystemError() || e.Subject == SubjectError && found.Kind != result.Unknown) {
		cause.Kind, cause.Rule = found.Kind, found.Rule
	}
	return cause
}

// ownMessage is the text of e without what a library says of the operands.
func (e Entry) ownMessage() string {
	switch {
	case isTestify(e.Text):
		return testifyField(e.Text, "Messages")
	case isGomega(e.Text):
		return e.Text[:gomegaHeading().FindStringIndex(e.Text)[0]]
	}
	return e.Text
}

var (
	statusBound  = lazy.Compile(`(?:<=?|than|equal to|below|under) ?"?\d{3}\b`)
	failedNumber = lazy.Compile(`\b[345]\d\d\b`)
)

// failedStatus reads the message of a check that found a status other than a success. A status that is not printed may
// have been any.
func failedStatus(message string) Cause {
	cause := Cause{Kind: result.Unknown, Rule: ruleHTTPStatus}
	for _, digits := range failedNumber().FindAllString(statusBound().ReplaceAllString(message, ""), -1) {
		status, _ := strconv.Atoi(digits)
		if kind, ok := statusKind(status); ok {
			if cause.Kind = kind; quotaError().MatchString(message) {
				cause.Kind = result.Quota
			}
			return cause
		}
		cause.Kind = result.Assertion
	}
	return cause
}
