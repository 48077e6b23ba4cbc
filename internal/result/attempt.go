// Package result holds what a run found: attempts, tests and problems, and the
// figures that derive from them. Runners produce it and every report reads it.
//
// Its JSON form is result.json. Users keep those files, so a field may be
// added but never renamed, retyped or given another meaning.
package result

import "slices"

// Outcome is how one attempt ended.
type Outcome string

// Only an attempt of kind [Assertion] is OutcomeFailed.
const (
	OutcomePassed  Outcome = "passed"
	OutcomeFailed  Outcome = "failed"
	OutcomeErrored Outcome = "errored"
	OutcomeSkipped Outcome = "skipped"
)

// Kind is the cause of a failed attempt or of a problem.
type Kind string

// Every kind but Assertion is a system error.
const (
	Assertion  Kind = "assertion"
	Format     Kind = "format" // the answer would not parse
	Connection Kind = "connection"
	Timeout    Kind = "timeout"
	RateLimit  Kind = "rate_limit"
	Quota      Kind = "quota"
	Auth       Kind = "auth"
	Server     Kind = "server"
	Setup      Kind = "setup"
	Crash      Kind = "crash"
	Race       Kind = "race"
	Build      Kind = "build"
	NotRun     Kind = "not_run"
	Unknown    Kind = "unknown"
)

var kindLabels = map[Kind]string{
	Assertion:  "Failed assertion",
	Format:     "Unparsable answer",
	Connection: "Connection error",
	Timeout:    "Timeout",
	RateLimit:  "Rate limit",
	Quota:      "Quota exhausted",
	Auth:       "Authentication error",
	Server:     "Server error",
	Setup:      "Set-up error",
	Crash:      "Crash",
	Race:       "Data race",
	Build:      "Build error",
	NotRun:     "Not run",
	Unknown:    "Unrecognised error",
}

// RetryableKinds are the kinds that a user may ask to have retried.
var RetryableKinds = []Kind{Assertion, Format, Connection, Timeout, RateLimit, Server, Unknown}

// Valid reports whether k is one of the kinds above.
func (k Kind) Valid() bool { return kindLabels[k] != "" }

// Label names k for people. It is always our own text, whatever k holds.
func (k Kind) Label() string {
	if !k.Valid() {
		k = Unknown
	}
	return kindLabels[k]
}

// Transient reports whether waiting may cure an error of this kind.
func (k Kind) Transient() bool {
	return slices.Contains([]Kind{Connection, Timeout, RateLimit, Server}, k)
}

// Fatal reports whether this kind comes from the test process itself rather
// than from a message. No setting retries or reclassifies it.
func (k Kind) Fatal() bool { return slices.Contains([]Kind{Crash, Race, Build, NotRun}, k) }

// Outcome is the outcome of an attempt that went wrong with this kind.
func (k Kind) Outcome() Outcome {
	if k == Assertion {
		return OutcomeFailed
	}
	return OutcomeErrored
}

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
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Output is the head and tail of what a failing attempt printed.
	Output string `json:"output,omitempty"`
	Observed
	// Sample marks an attempt that the regression gate asked for. It is not a retry.
	Sample bool `json:"sample,omitempty"`
}

// Observed is what a test itself reported during one attempt, through llmtest or a client.
type Observed struct {
	Checks []Check `json:"checks,omitempty"`
	// Answers are the texts that the checks were run on, in order.
	Answers  []string `json:"answers,omitempty"`
	Tokens   Tokens   `json:"tokens,omitzero"`
	Requests Requests `json:"requests,omitzero"`
}

// Tokens counts what the model read and wrote.
type Tokens struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}

// Add returns the sum of both counts.
func (t Tokens) Add(more Tokens) Tokens { return Tokens{t.Input + more.Input, t.Output + more.Output} }

// Requests describes requests that were sent again when the reply was empty.
type Requests struct {
	// Successful counts calls that gave a reply; Failed, empty replies and errors.
	Successful int `json:"successful"`
	Failed     int `json:"failed"`
	// Timed counts requests. Their times, which include their retries, add up to Seconds.
	Timed      int     `json:"timed"`
	Seconds    float64 `json:"seconds"`
	MinSeconds float64 `json:"min_seconds"`
	MaxSeconds float64 `json:"max_seconds"`
}

// Add returns the figures of both sets of requests together.
func (r Requests) Add(more Requests) Requests {
	if r.Timed == 0 || more.Timed > 0 && more.MinSeconds < r.MinSeconds {
		r.MinSeconds = more.MinSeconds
	}
	return Requests{
		r.Successful + more.Successful, r.Failed + more.Failed, r.Timed + more.Timed,
		r.Seconds + more.Seconds, r.MinSeconds, max(r.MaxSeconds, more.MaxSeconds),
	}
}

// MapText replaces each of the attempt's texts with what change makes of it.
func (a *Attempt) MapText(change func(string) string) {
	a.Message, a.Output = change(a.Message), change(a.Output)
	for i, check := range a.Checks {
		a.Checks[i].Name, a.Checks[i].Reason = change(check.Name), change(check.Reason)
	}
	for i, answer := range a.Answers {
		a.Answers[i] = change(answer)
	}
}

// Broke reports whether the attempt failed or errored.
func (a Attempt) Broke() bool { return a.Outcome == OutcomeFailed || a.Outcome == OutcomeErrored }

// A Check is one validator's finding. One that failed but is not required is a warning.
type Check struct {
	Name     string `json:"name"`
	Passed   bool   `json:"passed"`
	Required bool   `json:"required"`
	Reason   string `json:"reason,omitempty"`
}
