package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// The rules that the cause of an exception can name, besides those it shares with Go.
const (
	ruleDeclared  = "declared"    // the runner or a client gave the kind
	ruleClass     = "error_class" // the exception's class
	ruleCode      = "error_code"  // its errno, or a provider's code
	ruleCause     = "cause"       // an exception that led to it
	ruleException = "exception"   // any other exception
)

// An Exception is something that a Python or JavaScript test threw, or a JUnit report's account of one.
type Exception struct {
	// Classes names its class and then that class's bases.
	Classes []string `json:"classes"`
	Message string   `json:"message"`
	// Assertion says that the framework counts it as a failed check: an
	// AssertionError, pytest.fail, a failed expect or a <failure> element.
	Assertion bool `json:"assertion,omitempty"`
	// Kind, with Rule, is set where the runner or a client already knows it:
	// a fixture that failed, the framework's own timeout, a client's check.
	Kind result.Kind `json:"kind,omitempty"`
	Rule string      `json:"rule,omitempty"`
	// Status is the HTTP status, and Code the errno or provider's code, that it carries.
	Status int    `json:"status,omitempty"`
	Code   string `json:"code,omitempty"`
	// Expected and Actual are the operands of a failed comparison, where they are short.
	Expected string `json:"expected,omitempty"`
	Actual   string `json:"actual,omitempty"`
	// Subject is the source of the expression that a failed check was about.
	Subject string `json:"subject,omitempty"`
	// Compared is what the values of a failed check held: exceptions, and with no class, the contents of error fields
	// and HTTP statuses. Nearby is the same for values that it only mentions, or that its own were taken from.
	Compared []Exception `json:"compared,omitempty"`
	Nearby   []Exception `json:"nearby,omitempty"`
	// IsText marks one of those that is a plain string, which may or may not hold an error.
	IsText bool `json:"is_text,omitempty"`
	// Causes is the chain of exceptions that led to it, nearest first.
	Causes []Exception `json:"causes,omitempty"`
}

func (e Exception) cause() Cause {
	e = e.cleaned()
	switch {
	case e.Kind != "":
		return e.declaredCause()
	case e.Assertion:
		return e.assertionCause()
	}
	return e.errorCause()
}

// cleaned drops colour codes, and a class name that the message repeats.
func (e Exception) cleaned() Exception {
	e.Message = strings.TrimSpace(text.Clean(text.HeadTail(e.Message, 2*keptBytes)))
	if label, rest, _ := strings.Cut(e.Message, ":"); e.class() != "" &&
		!strings.ContainsAny(label, " \n") && baseName(label) == e.class() {
		e.Message = strings.TrimSpace(rest)
	}
	return e
}

// class is the exception's own class, without its module.
func (e Exception) class() string {
	if len(e.Classes) == 0 {
		return ""
	}
	return baseName(e.Classes[0])
}

func baseName(class string) string { return class[strings.LastIndexAny(class, `.:\$`)+1:] }

func (e Exception) summary() string {
	if e.Assertion {
		return cmp.Or(assertionSummary(e.Message), e.class())
	}
	if e.class() == "" || e.Message == "" {
		return e.class() + e.Message
	}
	return e.class() + ": " + e.Message
}

func (e Exception) declaredCause() Cause {
	cause := Cause{Kind: e.Kind.OrUnknown(), Rule: cmp.Or(e.Rule, ruleDeclared), Message: e.summary()}
	if e.Kind == result.Setup && !e.Assertion {
		if found := e.errorCause(); found.Kind.FailedCall() && found.Rule != ruleErrorText {
			cause.Kind = found.Kind
		}
	}
	return cause
}

func (e Exception) errorCause() Cause {
	kind, rule := e.structuralKind()
	if kind == "" || kind == result.Format {
		if cause, ok := e.failedCall(); ok {
			return cause
		}
	}
	if kind == "" {
		for _, link := range e.chain() {
			if found, _ := link.structuralKind(); found != "" {
				return e.causedBy(link, found)
			}
		}
		kind, _ = ErrorText(e.Message)
		rule = ruleErrorText
	}
	if kind == "" {
		kind, rule = result.Unknown, ruleException
	}
	return Cause{Kind: kind, Rule: rule, Message: e.summary()}
}

func (e Exception) assertionCause() Cause {
	if cause, ok := e.failedCall(); ok {
		return cause
	}
	kind, rule := e.checkKind()
	if held, ok := e.heldError(); ok && (held.Kind.Outranks(kind) || rule != ruleHTTPStatus && held.Kind.FailedCall()) {
		return held
	}
	return Cause{Kind: kind, Rule: rule, Message: e.summary()}
}

// chain lists the causes, and their own, nearest first.
func (e Exception) chain() []Exception {
	var chain []Exception
	for _, link := range e.Causes {
		chain = slices.Concat(chain, []Exception{link.cleaned()}, link.chain())
	}
	return chain
}

// failedCall finds a connection, timeout or provider error among the causes.
func (e Exception) failedCall() (Cause, bool) {
	for _, link := range e.chain() {
		kind, _ := link.structuralKind()
		switch {
		case link.Kind.Valid():
			kind = link.Kind
		case link.Assertion:
			kind, _ = link.checkKind()
		case kind == "":
			// An exception of no known class may quote the answer.
			kind = plainCause(link.Message).Kind
		}
		if kind.FailedCall() {
			return e.causedBy(link, kind), true
		}
		if link.refused() {
			if kind != result.Setup {
				kind = result.Unknown
			}
			return e.causedBy(link, kind), true
		}
	}
	return Cause{}, false
}

func (e Exception) causedBy(link Exception, kind result.Kind) Cause {
	return Cause{Kind: kind, Rule: ruleCause, Message: shorten(e.summary(), operandBytes) + ", caused by " + link.summary()}
}
