// Package history keeps a rolling window of the default branch's runs, and
// sums them up as a baseline. It holds no model text.
//
// Users keep the JSON form for as long as they like: a field may be added, and any other
// change needs a new Version, and a migration from every older one.
package history

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

const (
	// Version is the format that this release writes.
	Version = 1
	// Window is how many runs each leg keeps.
	Window = 200
)

// A History holds the runs of each leg, by the leg's name.
type History struct {
	Version int             `json:"version"`
	Legs    map[string]*Leg `json:"legs"`
}

// A Leg is one job, or one leg of a matrix, over time.
type Leg struct {
	// Tests gives the order of each run's columns.
	Tests []result.TestID `json:"tests"`
	// Runs are in the order that they were recorded.
	Runs []Run `json:"runs"`
}

// A Run is one recorded run, with all of its shards. Its columns have an entry
// for each of the leg's tests, but may stop short of those added since.
type Run struct {
	Origin
	// Parts are the ids of the results that went into it.
	Parts []string `json:"parts"`
	// Shards lists which of ShardCount shards those were.
	Shards     []int `json:"shards,omitempty"`
	ShardCount int   `json:"shard_count,omitempty"`

	Outcomes Outcomes `json:"outcomes"`
	// Milliseconds and Tokens are totals over each test's attempts.
	Milliseconds []int `json:"milliseconds"`
	Tokens       []int `json:"tokens,omitempty"`
	// Microdollars is the cost of each test's own model calls, and nil where it is unknown.
	Microdollars []*int64 `json:"microdollars,omitempty"`
	// Spending is set if the run watched its model calls.
	Spending *Spending `json:"model_calls,omitempty"`
	// Reasons gives, by column, the check that failed in each failed attempt, or else its kind.
	Reasons map[int][]string `json:"reasons,omitempty"`
	// Requests is the digest of each test's first request to the model. Only the latest runs keep it.
	Requests []result.RequestDigest `json:"requests,omitempty"`
	// Regressions has, by column, the tests that the gate found regressed.
	Regressions map[int]Regression `json:"regressions,omitempty"`
}

// A Regression keeps the pass rate that a test had before, so that this is known when those runs have left the window.
type Regression struct {
	Counts
	Since result.Since `json:"since"`
}

// Partial reports whether some of the run's shards were never recorded.
func (r Run) Partial() bool { return len(r.Shards) < r.ShardCount }

// An Origin says where and when a run happened.
type Origin struct {
	Recorded time.Time `json:"recorded"`
	Branch   string    `json:"branch,omitempty"`
	Commit   string    `json:"commit,omitempty"`
	// WorkflowRun is the same for all shards of a run.
	WorkflowRun int64 `json:"workflow_run,omitempty"`
	// Step tells apart the steps of a workflow that share a leg's name.
	Step string `json:"step,omitempty"`
}

// Since is the run as the start of a drop in quality.
func (o Origin) Since() result.Since { return result.Since{Commit: o.Commit, Recorded: o.Recorded} }

// At returns a column's entry for test i, which is zero if the column stops short of it.
func At[T any](column []T, i int) (entry T) {
	if i < len(column) {
		entry = column[i]
	}
	return entry
}

// Parse reads a history. No data is an empty one.
func Parse(data []byte) (History, error) {
	data, err := text.Decode(data)
	if err != nil {
		return History{}, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return History{Version: Version, Legs: map[string]*Leg{}}, nil
	}
	if err := checkSize(data); err != nil {
		return History{}, err
	}
	var h History
	if err = json.Unmarshal(data, &h); err != nil {
		// A newer format need not fit our types, and must still be refused by name.
		var header struct{ Version int }
		_ = json.Unmarshal(data, &header)
		h.Version = header.Version
	}
	switch {
	case h.Version > Version:
		return History{}, fmt.Errorf("it has format version %d, and this release reads up to %d; use a newer llm-e2e",
			h.Version, Version)
	case err != nil:
		return History{}, fmt.Errorf("it is damaged: %w", err)
	case h.Version < 1 || h.Legs == nil:
		return History{}, errors.New("it is not a history of llm-e2e")
	}
	if err := h.validate(); err != nil {
		return History{}, err
	}
	return h, nil
}

func (h History) validate() error {
	cells := 0
	for name, leg := range h.Legs {
		if leg == nil {
			return fmt.Errorf("it is damaged: leg %q is null", name)
		}
		if cells += len(leg.Tests) * len(leg.Runs); cells > maxCells {
			return fmt.Errorf("its tests times its runs are more than the limit of %d", maxCells)
		}
		for i, run := range leg.Runs {
			columns := max(len(run.Outcomes), len(run.Milliseconds), len(run.Tokens), len(run.Microdollars), len(run.Requests))
			for _, column := range slices.AppendSeq(slices.Collect(maps.Keys(run.Reasons)), maps.Keys(run.Regressions)) {
				columns = max(columns, column+1, -column*(len(leg.Tests)+1))
			}
			if columns > len(leg.Tests) {
				return fmt.Errorf("it is damaged: run %d of leg %q has results for tests that the leg does not list", i+1, name)
			}
		}
	}
	return nil
}

// Bytes is the inverse of [Parse]. It refuses a history that has outgrown the limits, which could not be read again.
func (h History) Bytes() ([]byte, error) {
	data, err := json.Marshal(h)
	data = append(data, '\n')
	return data, cmp.Or(err, checkSize(data), h.validate())
}
