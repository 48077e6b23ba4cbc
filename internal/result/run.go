package result

import (
	"fmt"
	"slices"
	"time"

	"github.com/org/llm-e2e-action/internal/text"
)

// A Run is everything that one execution of a suite found.
type Run struct {
	// ID is random. It keeps a run from being merged or recorded twice.
	ID string `json:"id,omitempty"`
	// Leg names the job and its matrix values, less the shard.
	Leg string `json:"leg,omitempty" text:"whole"`
	// Step tells apart the steps of a workflow that share a leg's name. It is empty if the user chose that name.
	Step string `json:"step,omitempty"`
	// OffDefaultBranch is true if a workflow tested something else, such as a pull request. No later job records the run.
	OffDefaultBranch bool `json:"off_default_branch,omitempty"`

	Shard   Shard     `json:"shard,omitzero"`
	Started time.Time `json:"started,omitzero"`
	Seconds float64   `json:"seconds"`
	// Command is the user's test command, and Directory where it ran, relative to the workspace.
	Command     string       `json:"command,omitempty" text:"whole"`
	Directory   string       `json:"directory,omitempty" text:"whole"`
	Tests       []Test       `json:"tests"`
	Problems    []Problem    `json:"problems"`
	ClosedGates []ClosedGate `json:"closed_gates,omitempty"`
	// ModelCalls is set if the run watched its calls. Calls are those that were not one attempt's own.
	ModelCalls ModelCalls `json:"model_calls,omitempty"`
	Calls      []Call     `json:"calls,omitempty"`
	// Baseline is set if the run had a history to compare with, even an empty one.
	Baseline *Baseline `json:"baseline,omitempty"`
	// Earlier are the runs of the same commit before this one, oldest first.
	Earlier []EarlierRun `json:"earlier,omitempty"`
	// ForMerge is set in a shard.
	ForMerge ForMerge `json:"for_merge,omitzero"`
	// Warnings change no verdict.
	Warnings []string `json:"warnings,omitempty"`
	// Merged is set in a run that was put together from saved results.
	Merged *Merged `json:"merged,omitempty"`
}

// ForMerge holds the questions that a shard cannot answer alone, since it sees only a part of the suite.
type ForMerge struct {
	MaxSkipped *SkipLimit `json:"max_skipped,omitempty"`
	// Unmatched are the patterns of quarantine that match none of the shard's tests.
	Unmatched []string `json:"unmatched,omitempty"`
	// Absent are the tests that usually run, and are not in this shard. Only the first shard lists them.
	Absent []TestID `json:"absent,omitempty"`
}

// A SkipLimit is the most tests that may be skipped: a number of them, or a percentage.
type SkipLimit struct {
	Most    float64 `json:"most"`
	Percent bool    `json:"percent,omitempty"`
}

// Merged says what went into a run, so that a later merge counts none of it twice.
type Merged struct {
	// Parts are the ids of the results, and Legs the names of their legs.
	Parts []string `json:"parts,omitempty" text:"whole"`
	Legs  []string `json:"legs,omitempty" text:"whole"`
	// InPlace is true if the run was written over one of its parts, and so is the only record of it.
	InPlace bool `json:"in_place,omitempty"`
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

// Title names the problem's kind and place, on one short line.
func (p Problem) Title() string {
	if p.Suite == "" {
		return p.Kind.Label()
	}
	return p.Kind.Label() + " in " + text.Line(p.Suite, 200)
}

// A ClosedGate is a limit that the run went past, named after the input that set it.
type ClosedGate struct {
	Name    string `json:"name"`
	Message string `json:"message"`
}

// Verdict is [Passed], [Failed] or [Errored]. A run in which no test was executed must be given a problem that says so.
func (r Run) Verdict() Status {
	switch {
	case len(r.ClosedGates) > 0, slices.ContainsFunc(r.Tests, func(t Test) bool { return t.Status == Failed }):
		return Failed
	case len(r.Problems) > 0, slices.ContainsFunc(r.Tests, func(t Test) bool { return t.Status.Red() }):
		return Errored
	}
	return Passed
}

// MaxShards is the most jobs that a matrix can have.
const MaxShards = 256

// A Shard is one part of a split suite. The zero value is the whole suite.
type Shard struct {
	// Index counts from 1.
	Index int `json:"index"`
	Count int `json:"count"`
	// Plan is a digest of which shard each test was given to. Shards with the
	// same plan ran every test exactly once between them. It is empty if no test was listed.
	Plan string `json:"plan,omitempty"`
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Warn adds a warning, unless the run has it. A run that was read from a file is judged a second time.
func (r *Run) Warn(warning string) {
	if !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}
