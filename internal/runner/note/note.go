// Package note carries what a Go test declares through llmtest to the runner,
// as attributes in the output of go test -json.
//
// A project pins llmtest apart from the action, so the two ends may be of
// different releases: fields may be added here, but never changed.
package note

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
)

const (
	// Key is the attribute's name.
	Key = "llm-e2e"
	// AttemptVariable tells a test which attempt it is on, from 1. It is set only under llm-e2e.
	AttemptVariable = "LLM_E2E_ATTEMPT"
	// FailurePrefix opens each failure that llmtest prints.
	FailurePrefix = "llmtest: "
	// LogPrefix opens each of its other lines.
	LogPrefix = "llmtest note: "
)

// A Note is one declaration. Any of its parts may be absent.
type Note struct {
	Attempts int  `json:"attempts,omitempty"`
	Adaptive bool `json:"adaptive,omitempty"`
	Parallel bool `json:"parallel,omitempty"`
	result.Observed
	Failure *Failure `json:"failure,omitempty"`
}

// A Failure gives the kind of the entry that the test is about to print.
type Failure struct {
	Kind    result.Kind `json:"kind"`
	Rule    string      `json:"rule"`
	Message string      `json:"message"`
}

const (
	// Go splits a line of over 1,024 bytes into several events, and silently
	// drops an attribute whose line passes 4,096.
	chunkSize = 600
	continued = "&"
)

// Values encodes n as the values of consecutive attributes. No other note may come between them.
func (n Note) Values() []string {
	data, _ := json.Marshal(n)
	rest := base64.RawURLEncoding.EncodeToString(data)
	var values []string
	for ; len(rest) > chunkSize; rest = rest[chunkSize:] {
		values = append(values, rest[:chunkSize]+continued)
	}
	return append(values, rest)
}

// A Reader adds up the notes of one attempt.
type Reader struct {
	// Note holds the latest options and all observations, and Failures the first failure of each kind.
	Note
	Failures []Failure
	pending  []byte
}

// A test that checks answers in a long loop keeps this many passed checks, and answers.
const maxObserved = 200

// Add takes one attribute of the test. It ignores those that are not notes.
func (r *Reader) Add(key, value string) {
	if key != Key {
		return
	}
	chunk, more := strings.CutSuffix(value, continued)
	if r.pending = append(r.pending, chunk...); more {
		return
	}
	data, err := base64.RawURLEncoding.AppendDecode(nil, r.pending)
	r.pending = nil
	var n Note
	if err == nil && json.Unmarshal(data, &n) == nil {
		r.merge(n)
	}
}

func (r *Reader) merge(n Note) {
	if n.Attempts > 0 || n.Adaptive {
		r.Attempts, r.Adaptive = n.Attempts, n.Adaptive
	}
	r.Parallel = r.Parallel || n.Parallel
	r.Tokens, r.Requests = r.Tokens.Add(n.Tokens), r.Requests.Add(n.Requests)
	for _, check := range n.Checks {
		if !check.Passed || len(r.Checks) < maxObserved {
			r.Checks = append(r.Checks, check)
		}
	}
	for _, answer := range n.Answers {
		switch last := len(r.Answers) - 1; {
		case last >= 0 && r.Answers[last] == answer:
		case last+1 == maxObserved:
			r.Answers[last] = answer
		default:
			r.Answers = append(r.Answers, answer)
		}
	}
	if n.Failure != nil && !slices.ContainsFunc(r.Failures, func(f Failure) bool { return f.Kind == n.Failure.Kind }) {
		r.Failures = append(r.Failures, *n.Failure)
	}
}
