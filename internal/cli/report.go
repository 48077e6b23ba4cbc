package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/org/llm-e2e-action/internal/dashboard"
	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/merge"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// maxResultBytes bounds a file that may have come from a fork.
const maxResultBytes = 256 << 20

// reportOn merges result.json and JUnit files, and publishes them as one run.
// A file that is missing or unreadable is a problem, and the others still count.
func reportOn(ctx context.Context, p Process, o options.Options) int {
	patterns := slices.Concat(o.Results, o.Args)
	if len(patterns) == 0 {
		return p.badUsage(errors.New("report needs files: llm-e2e report [flags] FILE|GLOB"))
	}
	if err := prepareOutputDir(o.OutputDir); err != nil {
		return p.badUsage(err)
	}
	files, faults := findResults(patterns)
	parts, unreadable := readResults(files, o.Leg(p.Env.Get("GITHUB_JOB")))
	past := openHistory(ctx, p, o)
	for i := range parts {
		part := &parts[i].Run
		p.redactor(o).Run(part)
		shorten(part.Tests)
		requireTests(part)
		if part.Baseline == nil {
			past.compare(part)
		}
		past.record(ctx, *part)
	}
	run := merge.Runs(parts)
	for _, fault := range append(faults, unreadable...) {
		run.Problems = append(run.Problems, result.Problem{Kind: result.NotRun, Message: p.redactor(o).String(text.OneLine(fault.Error()))})
	}
	// Each shard may be empty, but not all of them.
	requireTests(&run)
	judgeRetryRate(&run, o.MaxRetryRate)
	run.Warnings = append(run.Warnings, past.warnings...)
	return publish(ctx, p, o, run, dashboard.Summary(past.recorded, run.Leg))
}

// shorten holds other producers' texts to the limit on our own.
func shorten(tests []result.Test) {
	for _, test := range tests {
		for i := range test.Attempts {
			attempt := &test.Attempts[i]
			attempt.Message, attempt.Output = text.Clip(attempt.Message, ledger.MessageLimit), text.HeadTail(attempt.Output, ledger.OutputLimit)
		}
	}
}

func findResults(patterns []string) (files []string, faults []error) {
	for _, pattern := range patterns {
		matches, err := []string{pattern}, error(nil)
		if inside := filepath.Join(pattern, resultFile); isFile(inside) {
			matches = []string{inside}
		} else if !isFile(pattern) {
			matches, err = doublestar.FilepathGlob(pattern, doublestar.WithFilesOnly())
		}
		switch {
		case err != nil:
			faults = append(faults, fmt.Errorf("%q: %w", pattern, err))
		case len(matches) == 0:
			faults = append(faults, fmt.Errorf("no file matches %q; did the jobs that test save their results?", pattern))
		}
		for _, match := range matches {
			files = append(files, filepath.Clean(match))
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	// A wide glob finds the whole of an output-dir, whose other files repeat its result.json.
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, besideResult := slices.BinarySearch(files, filepath.Join(filepath.Dir(file), resultFile))
		return besideResult && slices.Contains([]string{junitFile, summaryFile, ".gitignore"}, filepath.Base(file))
	}), faults
}

// readResults gives a part for each result.json, and one, of the given leg, for all JUnit files together.
func readResults(files []string, leg string) (parts []merge.Part, faults []error) {
	fromJUnit, names, contents := merge.Part{Source: "JUnit"}, result.Names{}, sha256.New()
	for _, file := range files {
		data, err := readLimited(file)
		var run result.Run
		switch decoded, isJSON := asJSON(data); {
		case err != nil:
		case isJSON:
			run, err = result.Decode(decoded)
			run.ID = cmp.Or(run.ID, fmt.Sprintf("%x", sha256.Sum256(append([]byte(file), data...))))
			if err == nil && !slices.ContainsFunc(parts, func(part merge.Part) bool { return part.ID == run.ID }) {
				parts = append(parts, merge.Part{Run: run, Source: sourceName(file)})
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

// asJSON returns data as UTF-8 without a byte order mark, if it opens like a JSON object.
func asJSON(data []byte) ([]byte, bool) {
	if !bytes.HasPrefix(bytes.TrimLeft(data, "\xef\xbb\xbf\xfe\xff\x00 \t\r\n"), []byte("{")) {
		return nil, false
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return decoded, err == nil
}

// sourceName names a result after its folder, which is its artifact's name, unless the file was renamed.
func sourceName(file string) string {
	if filepath.Base(file) == resultFile && filepath.Dir(file) != "." {
		file = filepath.Dir(file)
	}
	return filepath.ToSlash(file)
}
