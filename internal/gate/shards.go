package gate

import (
	"cmp"
	"slices"

	"github.com/org/llm-e2e-action/internal/result"
)

// JudgeWholeLeg adds to leg what none of its shards can tell alone: whether any test ran, and what was skipped, is
// missing or matches no pattern. It needs all of the shards.
func JudgeWholeLeg(leg *result.Run, shards []result.Run) {
	if shards[0].Shard.Count == 0 {
		return
	}
	var maxSkipped *result.SkipLimit
	var usual []result.TestID
	unmatched := slices.Clone(shards[0].ForMerge.Unmatched)
	for _, shard := range shards {
		asked := shard.ForMerge
		leg.Tests, usual = append(leg.Tests, shard.Tests...), append(usual, asked.Absent...)
		maxSkipped = cmp.Or(maxSkipped, asked.MaxSkipped)
		unmatched = slices.DeleteFunc(unmatched, func(pattern string) bool { return !slices.Contains(asked.Unmatched, pattern) })
	}
	if !slices.ContainsFunc(shards, func(shard result.Run) bool { return len(shard.Problems) > 0 }) {
		RequireTests(leg)
	}
	WarnOfSkippedSuites(leg)
	LimitSkipped(leg, maxSkipped)
	for _, pattern := range unmatched {
		leg.Warn(unmatchedQuarantine(pattern))
	}
	if leg.Baseline != nil {
		leg.Baseline.Missing = absent(usual, leg.Tests)
	}
	leg.Tests = nil
}
