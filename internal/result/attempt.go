// Package result holds what a run found: attempts, tests and problems, and the
// figures that derive from them. Runners produce it and every report reads it.
//
// Its JSON form is result.json. Users keep those files, so a field may be
// added but never renamed, retyped or given another meaning.
package result

// AttemptLimit is the most attempts that a test can ask for.
const AttemptLimit = 20

// Outcome is how one attempt ended.
type Outcome string

// Only an attempt of kind [Assertion] is OutcomeFailed.
const (
	OutcomePassed  Outcome = "passed"
	OutcomeFailed  Outcome = "failed"
	OutcomeErrored Outcome = "errored"
	OutcomeSkipped Outcome = "skipped"
)

// An Attempt is one execution of a test. All of its strings are untrusted text.
type Attempt struct {
	Outcome Outcome `json:"outcome"`
	Kind    Kind    `json:"kind,omitempty"`
	// Rule names the classifier's rule that chose Kind.
	Rule string `json:"rule,omitempty"`
	// Message is the reason for a failure or a skip, on one line.
	Message string  `json:"message,omitempty"`
	Seconds float64 `json:"seconds"`
	// File and Line locate the failure. File has forward slashes and is
	// relative to the workspace when it lies inside it.
	File string `json:"file,omitempty" text:"whole"`
	Line int    `json:"line,omitempty"`
	// Output is the head and tail of what a failing attempt printed.
	Output string `json:"output,omitempty" text:"output"`
	Observed
	// Calls are the calls to the model while it ran, in the order of their start, if the run watched them.
	Calls []Call `json:"calls,omitempty"`
	// Sample marks an attempt that the regression gate asked for. It is not a retry.
	Sample bool `json:"sample,omitempty"`
}

// Broke reports whether the attempt failed or errored.
func (a Attempt) Broke() bool { return a.Outcome == OutcomeFailed || a.Outcome == OutcomeErrored }
