package result

import (
	"slices"
	"time"
)

// A Run is everything that one execution of a suite found.
type Run struct {
	// ID is random. It keeps a run from being merged or recorded twice.
	ID string `json:"id,omitempty"`
	// Leg names the job and its matrix values, less the shard.
	Leg     string    `json:"leg,omitempty" text:"whole"`
	Shard   Shard     `json:"shard,omitzero"`
	Started time.Time `json:"started,omitzero"`
	Seconds float64   `json:"seconds"`
	// Command is the user's test command, and Directory where it ran, relative to the workspace.
	Command     string       `json:"command,omitempty" text:"whole"`
	Directory   string       `json:"directory,omitempty" text:"whole"`
	Tests       []Test       `json:"tests"`
	Problems    []Problem    `json:"problems"`
	ClosedGates []ClosedGate `json:"closed_gates,omitempty"`
	// Baseline is set if the run had a history to compare with, even an empty one.
	Baseline *Baseline `json:"baseline,omitempty"`
	// Warnings change no verdict.
	Warnings []string `json:"warnings,omitempty"`
}

// A Problem is something that broke and belongs to no test, such as a build
// error. Any problem keeps a run from passing.
type Problem struct {
	Kind  Kind   `json:"kind"`
	Suite string `json:"suite,omitempty"`
	// Message is one line; Output is the head and tail of the evidence.
	Message string `json:"message"`
	Output  string `json:"output,omitempty" text:"output"`
}

// A ClosedGate is a limit that the run went past, named after the input that set it.
type ClosedGate struct {
	Name    string `json:"name"`
	Message string `json:"message"`
}

// Verdict is [Passed], [Failed] or [Errored]. A run in which no test was
// executed must be given a problem that says so.
func (r Run) Verdict() Status {
	switch {
	case len(r.ClosedGates) > 0, slices.ContainsFunc(r.Tests, func(t Test) bool { return t.Status == Failed }):
		return Failed
	case len(r.Problems) > 0, slices.ContainsFunc(r.Tests, func(t Test) bool { return t.Status.Red() }):
		return Errored
	}
	return Passed
}
