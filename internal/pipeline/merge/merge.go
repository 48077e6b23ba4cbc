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
}

// Runs merges parts. Parts with the same leg and different shards make one leg, which the gate judges as a whole.
// Nothing in one part clears a failure in another, and fewer legs than minLegs are a problem.
func Runs(parts []Part, minLegs int, mode gate.Mode) result.Run {
	legs := byLeg(parts)
	var merged result.Run
	if found := countLegs(legs); found < minLegs {
		merged.Problems = append(merged.Problems, result.Problem{Kind: result.NotRun, Message: fmt.Sprintf(
			"%s missing: min-legs is %d, and the results hold %q. A job may have died before it saved its result.",
			text.Count(minLegs-found, "leg"), minLegs, slices.Sorted(maps.Keys(legs)))})
	}
	names := result.Names{}
	for _, name := range slices.Sorted(maps.Keys(legs)) {
		label := name
		if len(legs) == 1 {
			merged.Leg, label = legs[name][0].Leg, ""
		}
		var shards []result.Run
		for _, part := range legs[name] {
			add(&merged, part.Run, label, names)
			shards = append(shards, part.Run)
		}
		pooled := gate.Pool(shards, mode)
		add(&merged, pooled, label, names)
		for _, gap := range gaps(legs[name]) {
			merged.Problems = append(merged.Problems, result.Problem{Kind: result.NotRun, Message: prefixed(label, gap)})
		}
		merged.Baseline = addBaseline(merged.Baseline, pooled.Baseline)
	}
	slices.SortStableFunc(merged.Tests, func(a, b result.Test) int { return cmp.Compare(a.Suite, b.Suite) })
	return merged
}

// byLeg tells whole runs that share a leg's name apart by where they came from.
func byLeg(parts []Part) map[string][]Part {
	wholeRuns := map[string]int{}
	for _, part := range parts {
		if part.Shard.Count == 0 {
			wholeRuns[part.Leg]++
		}
	}
	legs := map[string][]Part{}
	for _, part := range parts {
		name := part.Leg
		if part.Shard.Count == 0 && (wholeRuns[name] > 1 || name == "") {
			name = strings.TrimSpace(name + " " + part.Source)
		}
		legs[name] = append(legs[name], part)
	}
	for _, shards := range legs {
		slices.SortStableFunc(shards, func(a, b Part) int { return a.Shard.Index - b.Shard.Index })
	}
	return legs
}

// countLegs also counts the legs inside a result that was itself merged.
func countLegs(legs map[string][]Part) int {
	found := map[string]bool{}
	for name, parts := range legs {
		inner := false
		for _, part := range parts {
			for _, test := range part.Tests {
				if test.Leg != "" {
					found[test.Leg], inner = true, true
				}
			}
		}
		if !inner {
			found[name] = true
		}
	}
	return len(found)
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
	if merged.Started.IsZero() || !part.Started.IsZero() && part.Started.Before(merged.Started) {
		merged.Started = part.Started
	}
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

// gaps says why the parts of one leg may not have run each of its tests once.
func gaps(parts []Part) (gaps []string) {
	counts, plans, seen := map[int]bool{}, map[string]bool{}, map[int]int{}
	for _, part := range parts {
		counts[part.Shard.Count] = true
		seen[part.Shard.Index]++
		if part.Shard.Plan != "" {
			plans[part.Shard.Plan] = true
		}
	}
	count := parts[0].Shard.Count
	if len(counts) > 1 {
		return []string{fmt.Sprintf("the results disagree on the number of shards: %v", slices.Sorted(maps.Keys(counts)))}
	}
	// Unnamed legs arrive as several sets of the same shards, and each set must be whole.
	sets := slices.Max(slices.Collect(maps.Values(seen)))
	var missing []string
	for index := 1; index <= count; index++ {
		if seen[index] < sets {
			missing = append(missing, result.Shard{Index: index, Count: count}.String())
		}
	}
	if len(missing) > 0 {
		gaps = append(gaps, fmt.Sprintf("%s missing (%s): the job may have died before it saved its result. Shards of one leg need the same comment-key.",
			text.Count(len(missing), "shard"), strings.Join(missing, ", ")))
	}
	if len(plans) > 1 {
		gaps = append(gaps, "the shards split the suite differently, so some tests may not have run. They need the same tests, with names that do not change between runs, and the same history.")
	}
	return gaps
}

// addBaseline sums up the histories of several legs.
func addBaseline(sum, leg *result.Baseline) *result.Baseline {
	if sum == nil || leg == nil {
		return cmp.Or(sum, leg)
	}
	sum.Runs, sum.MissingRuns = min(sum.Runs, leg.Runs), max(sum.MissingRuns, leg.MissingRuns)
	sum.Retried, sum.Executed = sum.Retried+leg.Retried, sum.Executed+leg.Executed
	sum.SuiteRegressed = sum.SuiteRegressed || leg.SuiteRegressed
	return sum
}
