package junitinput

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/files"
)

// reportFiles are the files that a glob matched at one moment, by absolute path. A glob may match files that are not
// ours, so none is ever moved or removed: a report is fresh if it differs between two such listings.
type reportFiles map[string]os.FileInfo

func findReports(dir string, globs []string) (reportFiles, error) {
	found := reportFiles{}
	for _, glob := range globs {
		// Following links could loop for ever.
		matches, err := files.Glob(dir, glob, doublestar.WithNoFollow())
		if err != nil {
			return nil, fmt.Errorf("input \"junit-input\": %q: %w", glob, err)
		}
		for _, path := range matches {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				found[path] = info
			}
		}
	}
	return found, nil
}

// untilDistinct is how long to wait so that writing any of the files changes its time.
func (found reportFiles) untilDistinct() time.Duration {
	var wait time.Duration
	for _, info := range found {
		// A kernel's file clock ticks at least every 16 ms, and FAT's every 2 s.
		tick := 20 * time.Millisecond
		if info.ModTime().Nanosecond() == 0 {
			tick = 2 * time.Second
		}
		wait = max(wait, min(tick, time.Until(info.ModTime().Add(tick))))
	}
	return wait
}

func (found reportFiles) since(before reportFiles) (fresh, stale reportFiles) {
	fresh, stale = reportFiles{}, reportFiles{}
	for path, info := range found {
		if old, ok := before[path]; ok && os.SameFile(old, info) &&
			old.ModTime().Equal(info.ModTime()) && old.Size() == info.Size() {
			stale[path] = info
		} else {
			fresh[path] = info
		}
	}
	return fresh, stale
}

// names returns the paths in order, relative to dir where they are inside it.
func (found reportFiles) names(dir string) (names []string) {
	for _, path := range slices.Sorted(maps.Keys(found)) {
		names = append(names, files.Relative(dir, path))
	}
	return names
}

// read joins the reports, and gives a problem for each that it cannot read.
func read(ctx context.Context, dir string, found reportFiles) (joined junit.Report, unread []result.Problem) {
	// A run that was stopped keeps what it can read in this time.
	const grace = time.Second
	started := time.Now()
	for _, path := range slices.Sorted(maps.Keys(found)) {
		if ctx.Err() != nil && time.Since(started) > grace {
			break
		}
		report, err := readFile(path)
		if err != nil {
			message := fmt.Sprintf("cannot read the report %s: %v", files.Relative(dir, path), err)
			unread = append(unread, result.Problem{Kind: result.Unknown, Message: message})
		}
		joined.Cases, joined.Problems = append(joined.Cases, report.Cases...), append(joined.Problems, report.Problems...)
	}
	return joined, unread
}

func readFile(path string) (junit.Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return junit.Report{}, err
	}
	defer file.Close()
	return junit.Parse(file)
}
