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

// Others returns the indexes of the tests that belong to other shards. Each list in together holds the indexes of tests
// that must share a shard, and the lists may overlap. The order of tests does not matter. The longest goes first, each
// to the shard with least to do.
func (s *Split) Others(tests []result.TestID, together ...[]int) (others []int) {
	type unit struct {
		indexes []int
		weight  float64
		digest  uint64
	}
	var units []unit
	for _, indexes := range connected(len(tests), together) {
		u := unit{indexes: indexes}
		for _, i := range indexes {
			u.weight += cmp.Or(s.milliseconds[tests[i]], s.typical)
			u.digest += digest(tests[i], 0)
		}
		units = append(units, u)
	}
	slices.SortFunc(units, func(a, b unit) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.digest, b.digest))
	})

	loads := make([]float64, s.shard.Count)
	for _, u := range units {
		// A runner that asks file by file must not start at shard 1 each time.
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += u.weight
		owner := 1 + (lightest+int(units[0].digest%uint64(len(loads))))%len(loads)
		for _, i := range u.indexes {
			s.plan[digest(tests[i], owner)] = true
		}
		if owner != s.shard.Index {
			others = append(others, u.indexes...)
		}
	}
	slices.Sort(others)
	return others
}

// connected divides the numbers below count into the smallest sets that split no list in together.
func connected(count int, together [][]int) [][]int {
	sets, home := make([][]int, count), make([]int, count)
	for i := range count {
		sets[i], home[i] = []int{i}, i
	}
	for _, list := range together {
		list = slices.DeleteFunc(slices.Clone(list), func(i int) bool { return i < 0 || i >= count })
		for _, i := range list {
			into, from := home[list[0]], home[i]
			if into == from {
				continue
			}
			if len(sets[into]) < len(sets[from]) {
				into, from = from, into
			}
			for _, moved := range sets[from] {
				home[moved] = into
			}
			sets[into], sets[from] = append(sets[into], sets[from]...), nil
		}
	}
	return slices.DeleteFunc(sets, func(set []int) bool { return set == nil })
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
