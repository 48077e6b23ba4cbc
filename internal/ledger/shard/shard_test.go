package shard

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/org/llm-e2e-action/internal/result"
)

func TestEachTestHasOneShardAndLoadsAreEven(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		var tests []result.TestID
		durations, seconds := map[result.TestID]float64{}, map[result.TestID]float64{}
		for i := range random.IntN(60) {
			id := result.TestID{Suite: fmt.Sprint(i % 3), Name: fmt.Sprint("Test", i)}
			tests, seconds[id] = append(tests, id), 10*random.Float64()
			durations[result.TestID{Suite: id.Suite, Name: id.Name + "/a"}] = seconds[id] / 2
			durations[result.TestID{Suite: id.Suite, Name: id.Name + "/b"}] = seconds[id] / 2
		}
		count := 1 + random.IntN(7)
		owners, plans, loads := map[result.TestID]int{}, map[string]bool{}, make([]float64, count)
		for index := range count {
			random.Shuffle(len(tests), func(i, j int) { tests[i], tests[j] = tests[j], tests[i] })
			split := New(result.Shard{Index: index + 1, Count: count}, durations)
			others := split.Others(tests)
			for i, id := range tests {
				if !slices.Contains(others, i) {
					owners[id]++
					loads[index] += seconds[id]
				}
			}
			plans[split.Shard().Plan] = true
		}
		if slices.ContainsFunc(tests, func(id result.TestID) bool { return owners[id] != 1 }) || len(plans) != 1 {
			t.Fatalf("owners %v, plans %v", owners, plans)
		}
		if spread := slices.Max(loads) - slices.Min(loads); spread > 10.1 || len(tests) > 8*count && spread > 3 {
			t.Fatalf("%d tests give the loads %v", len(tests), loads)
		}
	}
}

func TestAskingFileByFileReachesEveryShard(t *testing.T) {
	split, mine := New(result.Shard{Index: 2, Count: 4}, nil), 0
	for i := range 400 {
		mine += 1 - len(split.Others([]result.TestID{{Suite: fmt.Sprint(i), Name: "only"}}))
	}
	if mine < 70 || mine > 130 {
		t.Errorf("shard 2 of 4 got %d of 400 tests", mine)
	}
}

func TestOverlappingGroupsShareOneShard(t *testing.T) {
	var tests []result.TestID
	for i := range 8 {
		tests = append(tests, result.TestID{Name: fmt.Sprint(i)})
	}
	var got []string
	for index := range 2 {
		others := New(result.Shard{Index: index + 1, Count: 2}, nil).Others(tests, []int{0, 2}, []int{4, 6}, []int{6, 2})
		got = append(got, fmt.Sprint(others))
	}
	if slices.Sort(got); !slices.Equal(got, []string{"[0 2 4 6]", "[1 3 5 7]"}) {
		t.Errorf("the shards leave out %v", got)
	}
}
