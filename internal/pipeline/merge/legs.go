package merge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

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

// distinctLegs names the legs that count towards min-legs, with those inside a result that was itself merged. Two
// results of one leg count once. Results without a leg's name can be told apart only by where they came from.
func distinctLegs(legs map[string][]Part) []string {
	found := map[string]bool{}
	for label, parts := range legs {
		for _, part := range parts {
			if part.stale {
				continue
			}
			inner := innerLegs(part.Run)
			if len(inner) == 0 {
				inner = []string{cmp.Or(part.Leg, label)}
			}
			for _, name := range inner {
				found[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func innerLegs(run result.Run) (names []string) {
	if run.Merged != nil {
		return run.Merged.Legs
	}
	// An earlier release named them only in its tests.
	for _, test := range run.Tests {
		if test.Leg != "" {
			names = append(names, test.Leg)
		}
	}
	return names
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
	var missing, surplus []string
	for index := 1; index <= count; index++ {
		switch shard := (result.Shard{Index: index, Count: count}).String(); seen[index] {
		case 0:
			missing = append(missing, shard)
		case sets:
			surplus = append(surplus, shard)
		}
	}
	if len(missing) > 0 {
		gaps = append(gaps, fmt.Sprintf("%s missing (%s): the job may have died before it saved its result. "+
			"Shards of one leg need the same comment-key.", text.Count(len(missing), "shard"), strings.Join(missing, ", ")))
	} else if len(surplus) < count {
		gaps = append(gaps, fmt.Sprintf("there are %d results of shard %s, and fewer of the others. If a job ran again, "+
			"keep only its latest result; if these are several legs, give each its own comment-key.",
			sets, strings.Join(surplus, ", ")))
	}
	if len(plans) > 1 {
		gaps = append(gaps, "the shards split the suite differently, so some tests may not have run. They need the "+
			"same tests, with names that do not change between runs, and the same history.")
	}
	return gaps
}
