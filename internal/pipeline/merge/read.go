package merge

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash"
	"path/filepath"
	"slices"
	"sync"

	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/report/outputdir"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// Read returns the results in the files that patterns match: a part for each result.json, and one, of the given leg,
// for all JUnit files together. A fault keeps no other file from being read. A wildcard does not match the report that
// an earlier merge left in outputDir.
func Read(patterns []string, leg, outputDir string) (parts []Part, faults []error) {
	r := reader{outputDir: resolved(outputDir), byFolder: map[string]result.Run{}, names: result.Names{}}
	r.junit, r.contents = Part{Source: "JUnit", Run: result.Run{Leg: leg}}, sha256.New()
	r.earlier = sync.OnceValue(func() *result.Run { return earlierReport(outputDir) })
	found, faults := find(patterns, r.isEarlierOutput)
	// Whether a file repeats the result.json beside it can be told only once that has been read.
	for _, mayRepeat := range []bool{false, true} {
		for _, f := range found {
			if outputdir.MayRepeat(f.name()) != mayRepeat {
				continue
			}
			if err := r.read(f); err != nil {
				faults = append(faults, fmt.Errorf("could not read %s: %w", filepath.ToSlash(f.path), err))
			}
		}
	}
	if r.junit.ID != "" {
		r.parts = append(r.parts, r.junit)
	}
	parts = withoutRepeatedMerges(r.parts)
	for i := range parts {
		parts[i].stale = parts[i].earlier && (len(parts) > 1 || !parts[i].named)
	}
	return parts, faults
}

type reader struct {
	outputDir string
	earlier   func() *result.Run
	parts     []Part
	// byFolder holds each result.json that was read, under its resolved folder.
	byFolder map[string]result.Run
	// junit gathers the JUnit files. Its id is a digest of their contents, and names keeps their tests apart.
	junit    Part
	contents hash.Hash
	names    result.Names
}

// earlierReport returns the result in dir if a merge wrote it. Such a result has no id, unlike that of a run.
func earlierReport(dir string) *result.Run {
	data, err := result.MaxSize.ReadFile(filepath.Join(dir, outputdir.Result))
	if err != nil {
		return nil
	}
	run, err := result.Decode(data)
	if err != nil || run.ID != "" {
		return nil
	}
	return &run
}

func (r *reader) isEarlierOutput(f file) bool {
	switch {
	case f.dir != r.outputDir:
		return false
	case f.name() != outputdir.Result && f.name() != outputdir.JUnit:
		return outputdir.MayRepeat(f.name())
	case r.earlier() == nil, r.earlier().Merged != nil && r.earlier().Merged.InPlace:
		return false
	case f.name() == outputdir.JUnit:
		data, err := result.MaxSize.ReadFile(f.path)
		return err == nil && isJUnitOf(data, *r.earlier())
	}
	return true
}

func (r *reader) read(f file) error {
	// A wide glob finds the whole of an output-dir.
	beside, inOutput := r.byFolder[f.dir]
	if inOutput && f.name() != outputdir.JUnit && outputdir.MayRepeat(f.name()) {
		return nil
	}
	data, err := result.MaxSize.ReadFile(f.path)
	if err != nil || inOutput && f.name() == outputdir.JUnit && isJUnitOf(data, beside) {
		return err
	}
	if decoded, _ := text.Decode(data); bytes.HasPrefix(bytes.TrimSpace(decoded), []byte("{")) {
		return r.addResult(f, decoded)
	}
	return r.addJUnit(f, data)
}

func (r *reader) addResult(f file, data []byte) error {
	run, err := result.Decode(data)
	if err != nil {
		return err
	}
	part := Part{Run: run, Source: sourceName(f.path), named: f.named}
	if f.name() == outputdir.Result {
		r.byFolder[f.dir] = run
		part.replaced = f.dir == r.outputDir
		part.earlier = part.replaced && run.ID == ""
	}
	if part.ID == "" {
		part.ID = fmt.Sprintf("%x", sha256.Sum256(append([]byte(f.path), data...)))
	}
	if !slices.ContainsFunc(r.parts, func(other Part) bool { return sameRun(other.Run, part.Run) }) {
		r.parts = append(r.parts, part)
	}
	return nil
}

func (r *reader) addJUnit(f file, data []byte) error {
	tests, err := junit.Read(bytes.NewReader(data))
	if err != nil {
		return err
	}
	r.contents.Write(data)
	r.junit.ID = fmt.Sprintf("%x", r.contents.Sum(nil)[:16])
	r.junit.replaced = r.junit.replaced || f.dir == r.outputDir && f.name() == outputdir.JUnit
	for _, test := range tests {
		test.Name = r.names.Claim(test.Suite, test.Name)
		r.junit.Tests, r.junit.Seconds = append(r.junit.Tests, test), r.junit.Seconds+test.Seconds()
	}
	return nil
}

// sourceName names a result after its folder, which is its artifact's name, unless the file was renamed.
func sourceName(path string) string {
	if filepath.Base(path) == outputdir.Result && filepath.Dir(path) != "." {
		path = filepath.Dir(path)
	}
	return filepath.ToSlash(path)
}
