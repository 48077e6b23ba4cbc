// Package merge joins the results of shards and of matrix legs into one run, and notices when one is missing.
package merge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/gate"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// A Part is one result, and the place that it was read from.
type Part struct {
	result.Run
	Source string
	// named is true if the user gave the file by name, and replaced if the merged report will overwrite it.
	named, replaced bool
	// earlier marks the report that an earlier merge left in the output folder. Unless it alone was asked for, it is
	// stale: its failures stand, but it cannot stand in for a leg.
	earlier, stale bool
}

// Runs merges parts. Parts with the same leg and different shards make one leg, which the gate judges as a whole.
// Nothing in one part clears a failure in another, and fewer legs than minLegs are a problem.
func Runs(parts []Part, minLegs int, mode gate.Mode) result.Run {
	legs := byLeg(parts)
	merged := origin(parts)
	merged.Merged.Legs = distinctLegs(legs)
	if found := merged.Merged.Legs; len(found) < minLegs {
		merged.Problems = append(merged.Problems, result.Problem{Kind: result.NotRun, Message: fmt.Sprintf(
			"%s missing: min-legs is %d, and the results hold %q. A job may have died before it saved its result.",
			text.Count(minLegs-len(found), "leg"), minLegs, found)})
	}
	names := result.Names{}
	for _, name := range slices.Sorted(maps.Keys(legs)) {
		label := name
		if len(legs) == 1 {
			merged.Leg, merged.Step, label = legs[name][0].Leg, legs[name][0].Step, ""
		}
		var shards []result.Run
		for _, part := range legs[name] {
			add(&merged, part.Run, label, names)
			shards = append(shards, part.Run)
		}
		pooled, missing := gate.Pool(shards, mode), gaps(legs[name])
		if len(missing) == 0 {
			gate.JudgeWholeLeg(&pooled, shards)
		}
		add(&merged, pooled, label, names)
		for _, gap := range missing {
			merged.Problems = append(merged.Problems, result.Problem{Kind: result.NotRun, Message: prefixed(label, gap)})
		}
		merged.Baseline = addBaseline(merged.Baseline, pooled.Baseline)
	}
	slices.SortStableFunc(merged.Tests, func(a, b result.Test) int { return cmp.Compare(a.Suite, b.Suite) })
	return merged
}

// origin returns a run without tests that says what it is merged from.
func origin(parts []Part) result.Run {
	run := result.Run{Merged: &result.Merged{}}
	for _, part := range parts {
		inner := cmp.Or(part.Merged, &result.Merged{Parts: []string{part.ID}})
		run.Merged.Parts = append(run.Merged.Parts, inner.Parts...)
		run.Merged.InPlace = run.Merged.InPlace || part.replaced && (!part.earlier || inner.InPlace)
		if part.stale {
			run.Warn(fmt.Sprintf("%s is the earlier report in output-dir, so it does not count "+
				"towards min-legs. Give the report an output-dir of its own.", part.Source))
		}
	}
	if len(parts) == 1 && parts[0].replaced && !parts[0].earlier {
		// A run that is reported on in its own folder is still that run.
		run.ID = parts[0].ID
	}
	return run
}

func add(merged *result.Run, part result.Run, leg string, names result.Names) {
	where := leg
	if part.Shard.Count > 0 {
		where = strings.TrimSpace(leg + " shard " + part.Shard.String())
	}
	for _, test := range part.Tests {
		test.Leg = cmp.Or(test.Leg, leg)
		test.Name = names.Claim(test.Leg+"\x00"+test.Suite, test.Name)
		merged.Tests = append(merged.Tests, test)
	}
	for _, problem := range part.Problems {
		problem.Message = prefixed(where, problem.Message)
		merged.Problems = append(merged.Problems, problem)
	}
	for _, closed := range part.ClosedGates {
		closed.Message = prefixed(where, closed.Message)
		merged.ClosedGates = append(merged.ClosedGates, closed)
	}
	for _, warning := range part.Warnings {
		merged.Warnings = append(merged.Warnings, prefixed(where, warning))
	}
	for _, call := range part.Calls {
		call.Leg = cmp.Or(call.Leg, leg)
		merged.Calls = append(merged.Calls, call)
	}
	if len(part.Earlier) > len(merged.Earlier) {
		merged.Earlier = part.Earlier
	}
	if merged.ModelCalls == "" || part.ModelCalls == result.Replay {
		merged.ModelCalls = part.ModelCalls
	}
	if merged.Started.IsZero() || !part.Started.IsZero() && part.Started.Before(merged.Started) {
		merged.Started = part.Started
	}
	merged.OffDefaultBranch = merged.OffDefaultBranch || part.OffDefaultBranch
	// The parts ran side by side.
	merged.Seconds = max(merged.Seconds, part.Seconds)
	merged.Command, merged.Directory = cmp.Or(merged.Command, part.Command), cmp.Or(merged.Directory, part.Directory)
}

func prefixed(where, message string) string {
	if where == "" {
		return message
	}
	return where + ": " + message
}

// addBaseline sums up the histories of several legs.
func addBaseline(sum, leg *result.Baseline) *result.Baseline {
	if sum == nil || leg == nil {
		return cmp.Or(sum, leg)
	}
	sum.Runs, sum.MissingRuns = min(sum.Runs, leg.Runs), max(sum.MissingRuns, leg.MissingRuns)
	sum.Retried, sum.Executed = sum.Retried+leg.Retried, sum.Executed+leg.Executed
	sum.SuiteRegressed, sum.Drop = sum.SuiteRegressed || leg.SuiteRegressed, cmp.Or(sum.Drop, leg.Drop)
	sum.Missing = slices.Concat(sum.Missing, leg.Missing)
	return sum
}
