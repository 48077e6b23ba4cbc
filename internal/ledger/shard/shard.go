// Package shard splits a suite between jobs that cannot talk to each other.
// Each job computes the whole split, from the same tests and the same durations.
package shard

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
)

// A Split gives each test to one shard. It is not safe for concurrent use.
type Split struct {
	shard        result.Shard
	milliseconds map[result.TestID]float64
	// typical stands in for a test that has no duration.
	typical float64
	// plan holds a digest of each test with its shard.
	plan map[uint64]bool
}

// New returns the split as shard sees it. durations may be empty.
func New(shard result.Shard, durations map[result.TestID]float64) *Split {
	s := &Split{shard: shard, milliseconds: map[result.TestID]float64{}, typical: 1, plan: map[uint64]bool{}}
	// Whole milliseconds add up alike in any order, which fractions do not.
	total := 0.0
	for id, seconds := range durations {
		milliseconds := float64(int(1000*seconds) + 1)
		s.milliseconds[id] += milliseconds
		total += milliseconds
		if top, _, isSubtest := strings.Cut(id.Name, "/"); isSubtest {
			s.milliseconds[result.TestID{Suite: id.Suite, Name: top}] += milliseconds
		}
	}
	if len(durations) > 0 {
		s.typical = float64(int(total) / len(durations))
	}
	return s
}

// Others returns the indexes of the tests that belong to other shards. The
// order of tests does not matter. The longest goes first, each to the shard with least to do.
func (s *Split) Others(tests []result.TestID) (others []int) {
	type unit struct {
		index  int
		weight float64
		digest uint64
	}
	units := make([]unit, len(tests))
	for i, id := range tests {
		units[i] = unit{i, cmp.Or(s.milliseconds[id], s.typical), digest(id, 0)}
	}
	slices.SortFunc(units, func(a, b unit) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.digest, b.digest)) })

	loads := make([]float64, s.shard.Count)
	for _, u := range units {
		// A runner that asks file by file must not start at shard 1 each time.
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += u.weight
		owner := 1 + (lightest+int(units[0].digest%uint64(len(loads))))%len(loads)
		s.plan[digest(tests[u.index], owner)] = true
		if owner != s.shard.Index {
			others = append(others, u.index)
		}
	}
	slices.Sort(others)
	return others
}

// Shard returns the shard, with the plan of all the tests that were split.
func (s *Split) Shard() result.Shard {
	shard := s.shard
	var sum uint64
	for entry := range s.plan {
		sum += entry
	}
	if len(s.plan) > 0 {
		shard.Plan = fmt.Sprintf("%016x", sum)
	}
	return shard
}

func digest(id result.TestID, owner int) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d\x00%s\x00%s", owner, id.Suite, id.Name))
	return binary.BigEndian.Uint64(sum[:])
}
