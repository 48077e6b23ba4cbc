package merge

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/org/llm-e2e-action/internal/report/outputdir"
	"github.com/org/llm-e2e-action/internal/sys/files"
)

// A file is one that the patterns found.
type file struct {
	// path is as the user wrote it, and dir is its folder with all links resolved.
	path, dir string
	// named is true if a pattern gave its path or its folder, rather than matching it with a wildcard.
	named bool
}

func (f file) name() string { return filepath.Base(f.path) }

// find returns each file once, however many paths lead to it. It leaves out a match for which ignored is true.
func find(patterns []string, ignored func(file) bool) (found []file, faults []error) {
	byTarget := map[string]file{}
	for _, pattern := range patterns {
		paths, named, err := expand(pattern)
		var matches []file
		for _, path := range paths {
			if match := (file{filepath.Clean(path), resolved(filepath.Dir(path)), named}); named || !ignored(match) {
				matches = append(matches, match)
			}
		}
		switch {
		case err != nil:
			faults = append(faults, fmt.Errorf("%q: %w", pattern, err))
		case len(paths) == 0:
			faults = append(faults, fmt.Errorf("no file matches %q; did the jobs that test save their results?", pattern))
		case len(matches) == 0:
			faults = append(faults, fmt.Errorf(
				"no file matches %q but the earlier report in output-dir; did the jobs that test save their results?", pattern))
		}
		for _, match := range matches {
			if target := resolved(match.path); !byTarget[target].named {
				byTarget[target] = match
			}
		}
	}
	return slices.SortedFunc(maps.Values(byTarget), func(a, b file) int { return cmp.Compare(a.path, b.path) }), faults
}

func expand(pattern string) (paths []string, named bool, err error) {
	for _, path := range []string{filepath.Join(pattern, outputdir.Result), pattern} {
		if files.Exists(path) {
			return []string{path}, true, nil
		}
	}
	paths, err = files.Glob(".", pattern)
	return paths, false, err
}

func resolved(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
