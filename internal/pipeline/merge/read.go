package merge

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/report/outputdir"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/files"
	"github.com/org/llm-e2e-action/internal/text"
)

// maxResultBytes bounds a file that may have come from a fork.
const maxResultBytes = 256 << 20

// Read returns the results in the files that patterns match. JUnit reports, which
// name no leg, get the one given. A fault keeps no other file from being read.
func Read(patterns []string, leg string) (parts []Part, faults []error) {
	paths, unmatched := find(patterns)
	parts, unreadable := readParts(paths, leg)
	return parts, append(unmatched, unreadable...)
}

func find(patterns []string) (paths []string, faults []error) {
	for _, pattern := range patterns {
		matches, err := []string{pattern}, error(nil)
		if inside := filepath.Join(pattern, outputdir.Result); files.Exists(inside) {
			matches = []string{inside}
		} else if !files.Exists(pattern) {
			matches, err = files.Glob(".", pattern)
		}
		switch {
		case err != nil:
			faults = append(faults, fmt.Errorf("%q: %w", pattern, err))
		case len(matches) == 0:
			faults = append(faults, fmt.Errorf("no file matches %q; did the jobs that test save their results?", pattern))
		}
		for _, match := range matches {
			paths = append(paths, filepath.Clean(match))
		}
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	// A wide glob finds the whole of an output-dir, whose other files repeat its result.json.
	return slices.DeleteFunc(slices.Clone(paths), func(file string) bool {
		_, besideResult := slices.BinarySearch(paths, filepath.Join(filepath.Dir(file), outputdir.Result))
		return besideResult && outputdir.Repeats(filepath.Base(file))
	}), faults
}

// readParts gives a part for each result.json, and one, of the given leg, for all JUnit files together.
func readParts(paths []string, leg string) (parts []Part, faults []error) {
	fromJUnit, names, contents := Part{Source: "JUnit"}, result.Names{}, sha256.New()
	for _, file := range paths {
		data, err := readLimited(file)
		var run result.Run
		switch decoded, _ := text.Decode(data); {
		case err != nil:
		case bytes.HasPrefix(bytes.TrimSpace(decoded), []byte("{")):
			run, err = result.Decode(decoded)
			run.ID = cmp.Or(run.ID, fmt.Sprintf("%x", sha256.Sum256(append([]byte(file), data...))))
			if err == nil && !slices.ContainsFunc(parts, func(part Part) bool { return part.ID == run.ID }) {
				parts = append(parts, Part{Run: run, Source: sourceName(file)})
			}
		default:
			if run.Tests, err = junit.Read(bytes.NewReader(data)); err == nil {
				contents.Write(data)
				fromJUnit.ID, fromJUnit.Leg = fmt.Sprintf("%x", contents.Sum(nil)[:16]), leg
			}
			for _, test := range run.Tests {
				test.Name = names.Claim(test.Suite, test.Name)
				fromJUnit.Tests, fromJUnit.Seconds = append(fromJUnit.Tests, test), fromJUnit.Seconds+test.Seconds()
			}
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("could not read %s: %w", filepath.ToSlash(file), err))
		}
	}
	if fromJUnit.ID != "" {
		parts = append(parts, fromJUnit)
	}
	return parts, faults
}

func readLimited(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() > maxResultBytes {
		return nil, errors.Join(err, fmt.Errorf("it is over the limit of %d MiB", maxResultBytes>>20))
	}
	return io.ReadAll(io.LimitReader(file, maxResultBytes))
}

// sourceName names a result after its folder, which is its artifact's name, unless the file was renamed.
func sourceName(file string) string {
	if filepath.Base(file) == outputdir.Result && filepath.Dir(file) != "." {
		file = filepath.Dir(file)
	}
	return filepath.ToSlash(file)
}
