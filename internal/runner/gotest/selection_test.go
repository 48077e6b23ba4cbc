package gotest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestGrouped(t *testing.T) {
	const pattern, want = `^A$|^B$|^C$/^x\.$|^C$/^y$|^D$/^y$|(?i)e|f|^g|^h\$|^i*$`, `^(?:A|B)$|^C$/^(?:x\.|y)$|^D$/^y$|(?i)e|f|^g|^h\$|^i*$`
	if got := parseFilter(pattern).grouped().String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// matches reads a pattern as package testing reads -skip.
func matches(pattern, name string) bool {
	parts := strings.Split(name, "/")
	return slices.ContainsFunc(parseFilter(pattern), func(levels []string) bool {
		return slices.EqualFunc(levels, parts, matchesLevel)
	})
}

func TestAGroupMatchesItsNamesAndNoOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	pieces := strings.Fields(`a b ab / / | ( ) [ ] $ ^ \ . * # é`)
	name := func() string {
		name := "Test/"
		for range random.IntN(4) {
			name += pieces[random.IntN(len(pieces))]
		}
		return name
	}
	for range 100 {
		names := make([]string, 12)
		for i := range names {
			names[i] = name()
		}
		skip, size := fitting(names, 1000)
		pattern := skip.grouped().String()
		if len(pattern) > size {
			t.Errorf("%s was taken for %d bytes", pattern, size)
		}
		for _, tried := range append([]string{name(), name(), name()}, names...) {
			if matches(pattern, tried) != slices.Contains(names, tried) {
				t.Errorf("%s, made of %q, is wrong about %q", pattern, names, tried)
			}
		}
	}
}

func TestBatchesFitTheCommandLineAndLoseNothing(t *testing.T) {
	const limit = 2000
	for _, c := range []struct {
		tops, subtests int
		allFit         bool
	}{{1000, 2, true}, {10, 300, true}, {2, 3000, false}} {
		var tops []string
		for i := range c.tops {
			tops = append(tops, fmt.Sprint("TestNumber", i))
		}
		settled := func(top string) (names []string) {
			for i := range c.subtests {
				names = append(names, fmt.Sprint(top, "/", i))
			}
			return names
		}
		selected, skipped := 0, 0
		for _, batch := range (selection{}).batches(tops, settled, limit) {
			selected, skipped = selected+len(batch.run), skipped+len(batch.skip)
			if size := max(len(batch.run.grouped().String()), len(batch.skip.grouped().String())); size > limit {
				t.Errorf("%+v: a pattern takes %d bytes", c, size)
			}
		}
		if selected != c.tops || (skipped == c.tops*c.subtests) != c.allFit {
			t.Errorf("%+v: %d tests were selected, and %d subtests left out", c, selected, skipped)
		}
	}
}
