package gotest

import (
	"runtime"
	"slices"
)

// A selection is the tests that one process of a package runs.
type selection struct {
	run, skip filter
	// bench is set for a later process that runs the benchmarks.
	bench string
}

func (s selection) args() []string {
	args := []string{"-run=" + s.run.grouped().String(), "-skip=" + s.skip.grouped().String()}
	if s.bench != "" {
		args = append(args, "-bench="+s.bench)
	}
	return args
}

// patternLimit is the longest -run or -skip. Linux allows 128 KiB for one
// argument, and Windows 32 KiB for the whole command line.
func patternLimit() int {
	if runtime.GOOS == "windows" {
		return 14 << 10
	}
	return 100 << 10
}

// batches selects top-level tests in as few processes as patterns of limit bytes
// allow. leaveOut names the subtests of each that need not run.
func (s selection) batches(tops []string, leaveOut func(top string) []string, limit int) []selection {
	var batches []selection
	var runSize, skipSize int
	for _, top := range tops {
		run := s.run.narrow(top)
		if run == nil {
			run = filter{exactly(top)}
		}
		skip, size := fitting(leaveOut(top), limit)
		runSize, skipSize = runSize+len(run.String())+1, skipSize+size
		if len(batches) == 0 || max(runSize, skipSize) > limit {
			batches = append(batches, selection{skip: slices.Clone(s.skip)})
			runSize, skipSize = len(run.String()), size
		}
		batch := &batches[len(batches)-1]
		batch.run, batch.skip = append(batch.run, run...), append(batch.skip, skip...)
	}
	return batches
}

// fitting matches as many of names as fit in limit bytes once grouped. A
// settled subtest that is left over runs again, which costs time but no verdict.
func fitting(names []string, limit int) (skip filter, size int) {
	for _, name := range names {
		levels := exactly(name)
		cost := len(filter{levels}.String()) + len("(?:)|")
		if len(skip) > 0 && siblings(skip[len(skip)-1], levels) {
			cost = len(levels[len(levels)-1]) - len("^$") + len("|")
		}
		if size+cost <= limit {
			skip, size = append(skip, levels), size+cost
		}
	}
	return skip, size
}
