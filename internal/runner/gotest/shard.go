package gotest

import (
	"slices"

	"github.com/org/llm-e2e-action/internal/result"
)

// runShard runs this shard's top-level tests, with one process for each
// package that has any. The others do not even start their TestMain.
func (r *run) runShard() {
	paths := r.listing.paths
	if len(paths) == 0 {
		r.client.Problem(result.Problem{
			Kind: result.Setup, Message: "go list found no packages, so there is nothing to split into shards",
		})
		return
	}
	share := map[string][]string{}
	var units []result.TestID
	for _, importPath := range paths {
		names := r.selected(importPath)
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			units = append(units, result.TestID{Suite: importPath, Name: name})
		}
		if len(names) == 0 && r.client.Settings.FirstShard {
			// Some shard must still find out whether the package builds.
			share[importPath] = nil
		}
	}
	others := r.client.Select(units)
	r.share = share
	for i, unit := range units {
		if _, isOthers := slices.BinarySearch(others, i); !isOthers {
			r.share[unit.Suite] = append(r.share[unit.Suite], unit.Name)
		}
	}
	r.slots.firstProcessNeeds(0)
	for importPath, names := range r.share {
		batches := []selection{r.selection}
		if len(names) > 0 {
			batches = r.selection.batches(names, func(string) []string { return nil }, patternLimit())
		}
		s := r.suite(importPath)
		r.followUp.Go(func() {
			s.runAll(batches)
			s.retry()
		})
	}
}
