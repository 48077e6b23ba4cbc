package junitinput

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/files"
)

// reportFiles are the files that a glob matched at one moment, by absolute path.
// A glob may match files that are not ours, so none is ever moved or removed:
// a report is fresh if it differs between two such listings.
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
func (files reportFiles) untilDistinct() time.Duration {
	var wait time.Duration
	for _, info := range files {
		// A kernel's file clock ticks at least every 16 ms, and FAT's every 2 s.
		tick := 20 * time.Millisecond
		if info.ModTime().Nanosecond() == 0 {
			tick = 2 * time.Second
		}
		wait = max(wait, min(tick, time.Until(info.ModTime().Add(tick))))
	}
	return wait
}

func (files reportFiles) since(before reportFiles) (fresh, stale reportFiles) {
	fresh, stale = reportFiles{}, reportFiles{}
	for path, info := range files {
		if old, ok := before[path]; ok && os.SameFile(old, info) && old.ModTime().Equal(info.ModTime()) && old.Size() == info.Size() {
			stale[path] = info
		} else {
			fresh[path] = info
		}
	}
	return fresh, stale
}

// names returns the paths in order, relative to dir where they are inside it.
func (files reportFiles) names(dir string) []string {
	var names []string
	for path := range files {
		names = append(names, strings.TrimPrefix(path, dir+string(filepath.Separator)))
	}
	slices.Sort(names)
	return names
}

// read joins the reports, and gives a problem for each that it cannot read.
func read(ctx context.Context, dir string, files reportFiles) (joined junit.Report, unread []result.Problem) {
	// A run that was stopped keeps what it can read in this time.
	const grace = time.Second
	started := time.Now()
	for _, name := range files.names(dir) {
		if ctx.Err() != nil && time.Since(started) > grace {
			break
		}
		report, err := readFile(dir, name)
		if err != nil {
			unread = append(unread, result.Problem{Kind: result.Unknown, Message: fmt.Sprintf("cannot read the report %s: %v", name, err)})
		}
		joined.Cases, joined.Problems = append(joined.Cases, report.Cases...), append(joined.Problems, report.Problems...)
	}
	return joined, unread
}

func readFile(dir, name string) (junit.Report, error) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	file, err := os.Open(name)
	if err != nil {
		return junit.Report{}, err
	}
	defer file.Close()
	return junit.Parse(file)
}
