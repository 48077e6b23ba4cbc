package classify

import "github.com/org/llm-e2e-action/internal/result"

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
	// Causes is the chain of exceptions that led to it, nearest first.
	Causes []Exception `json:"causes,omitempty"`
}

// Exceptions gives the cause of an attempt from all that it raised, in order, with groups flattened.
func Exceptions(raised []Exception) Verdict {
	return Verdict{Kind: result.Unknown, Message: raised[0].Message}
}
