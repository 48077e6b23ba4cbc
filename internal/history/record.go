package history

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
)

// A leg that has gone this long without a run was renamed or removed.
const idleLegLimit = 180 * 24 * time.Hour

// Add records a run, or one shard of it, under its leg. Adding it again changes
// nothing, so a write whose reply was lost can be repeated.
func (h History) Add(part result.Run, origin Origin) {
	name := h.LegFor(part.Leg, origin)
	leg := h.Legs[name]
	if leg == nil {
		leg = &Leg{}
		h.Legs[name] = leg
	}
	if part.ID != "" && slices.ContainsFunc(leg.Runs, func(run Run) bool { return slices.Contains(run.Parts, part.ID) }) {
		return
	}
	run := leg.runFor(part.Shard, origin)
	run.Parts = append(run.Parts, part.ID)
	run.addSpending(part)
	columns := make(map[result.TestID]int, len(leg.Tests))
	for i, id := range leg.Tests {
		columns[id] = i
	}
	for _, test := range part.Tests {
		id := test.ID()
		if _, known := columns[id]; !known {
			columns[id], leg.Tests = len(leg.Tests), append(leg.Tests, id)
		}
		run.set(columns[id], test)
	}
	leg.trim()
	leg.dropOldRequests()
	maps.DeleteFunc(h.Legs, func(_ string, other *Leg) bool {
		return len(other.Runs) == 0 || origin.Recorded.Sub(other.Runs[len(other.Runs)-1].Recorded) > idleLegLimit
	})
}

// runFor finds the run that a shard's siblings have begun, or begins one.
func (l *Leg) runFor(shard result.Shard, origin Origin) *Run {
	if shard.Count == 0 {
		l.Runs = append(l.Runs, Run{Origin: origin})
		return &l.Runs[len(l.Runs)-1]
	}
	i := slices.IndexFunc(l.Runs, func(run Run) bool {
		return run.WorkflowRun == origin.WorkflowRun && run.ShardCount == shard.Count && !slices.Contains(run.Shards, shard.Index)
	})
	if i < 0 {
		i, l.Runs = len(l.Runs), append(l.Runs, Run{Origin: origin, ShardCount: shard.Count})
	}
	run := &l.Runs[i]
	run.Shards, run.Recorded = append(run.Shards, shard.Index), origin.Recorded
	return run
}

func (r *Run) set(column int, test result.Test) {
	var reasons []string
	for _, attempt := range test.Attempts {
		if attempt.Broke() {
			reasons = append(reasons, reason(attempt))
		}
	}
	r.Outcomes = put(r.Outcomes, column, Spell(test.Attempts))
	r.Milliseconds = put(r.Milliseconds, column, int(math.Round(1000*test.Seconds())))
	usage := result.UsageOf(test.Attempts)
	r.Tokens = put(r.Tokens, column, usage.Tokens.Total())
	r.Microdollars = put(r.Microdollars, column, microdollars(usage))
	r.Requests = put(r.Requests, column, requestOf(test))
	if len(reasons) > 0 {
		r.Reasons = putSparse(r.Reasons, column, reasons)
	}
	if past := test.History; test.Found(result.Regressed) {
		before := Counts{Runs: past.Runs, Passes: past.Passes, Failures: past.Attempts - past.Passes}
		since := r.Since()
		r.Regressions = putSparse(r.Regressions, column, Regression{before, *cmp.Or(past.Since, &since)})
	}
}

func putSparse[T any](column map[int]T, i int, entry T) map[int]T {
	if column == nil {
		column = map[int]T{}
	}
	column[i] = entry
	return column
}

func reason(attempt result.Attempt) string {
	for _, check := range attempt.Checks {
		if check.Required && !check.Passed && attempt.Outcome == result.OutcomeFailed {
			return check.Name
		}
	}
	return string(attempt.Kind)
}

// put sets an entry of a column, which grows only as far as its last entry that is not zero.
func put[C ~[]T, T comparable](column C, i int, entry T) C {
	var zero T
	if entry == zero && i >= len(column) {
		return column
	}
	column = append(column, make(C, max(i+1-len(column), 0))...)
	column[i] = entry
	return column
}

// trim drops the runs outside the window, and the tests that only they had.
func (l *Leg) trim() {
	if len(l.Runs) <= Window {
		return
	}
	l.Runs = l.Runs[len(l.Runs)-Window:]
	var kept []int
	for i := range l.Tests {
		if slices.ContainsFunc(l.Runs, func(run Run) bool { return At(run.Outcomes, i) != "" }) {
			kept = append(kept, i)
		}
	}
	if len(kept) == len(l.Tests) {
		return
	}
	l.Tests = pick(l.Tests, kept)
	for i := range l.Runs {
		run := &l.Runs[i]
		run.Outcomes, run.Milliseconds = pick(run.Outcomes, kept), pick(run.Milliseconds, kept)
		run.Tokens, run.Microdollars = pick(run.Tokens, kept), pick(run.Microdollars, kept)
		run.Requests = pick(run.Requests, kept)
		run.Reasons, run.Regressions = pickSparse(run.Reasons, kept), pickSparse(run.Regressions, kept)
	}
}

func pickSparse[T any](column map[int]T, kept []int) (picked map[int]T) {
	for i, entry := range column {
		if to, found := slices.BinarySearch(kept, i); found {
			picked = putSparse(picked, to, entry)
		}
	}
	return picked
}

func pick[C ~[]T, T any](column C, kept []int) (picked C) {
	for _, i := range kept {
		if i < len(column) {
			picked = append(picked, column[i])
		}
	}
	return picked
}
