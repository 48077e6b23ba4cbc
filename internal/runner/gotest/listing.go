package gotest

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"

	"github.com/org/llm-e2e-action/internal/runner/gotest/source"
	"github.com/org/llm-e2e-action/internal/sys/delay"
)

const listedFields = "ImportPath,Dir,GoFiles,TestGoFiles,XTestGoFiles"

// A listedPackage is what `go list` says of a package.
type listedPackage struct {
	ImportPath, Dir                    string
	GoFiles, TestGoFiles, XTestGoFiles []string
}

func (p listedPackage) has(file string) bool {
	return slices.Contains(p.TestGoFiles, file) || slices.Contains(p.XTestGoFiles, file) || slices.Contains(p.GoFiles, file)
}

// A listing holds the packages that the user's command names. It is empty if go could not tell.
type listing struct {
	paths  []string
	byPath map[string]listedPackage
}

// askGo runs one of go's quick commands. That outlives a cancelled run briefly, whose report lists what did not run.
func (r *run) askGo(args ...string) ([]byte, error) {
	ctx, cancel := delay.Cancellation(r.ctx, interruptDelay)
	defer cancel()
	cmd := exec.CommandContext(ctx, r.goPath, args...)
	cmd.Dir, cmd.Env = r.dir, r.env
	return cmd.Output()
}

func (r *run) list() listing {
	args := slices.Concat([]string{"list", "-e", "-find", "-json=" + listedFields},
		r.invocation.words(func(name string) bool { return slices.Contains(listFlags, name) }), r.invocation.packages)
	output, err := r.askGo(args...)
	if err != nil {
		return listing{}
	}
	found := listing{byPath: map[string]listedPackage{}}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var p listedPackage
		if decoder.Decode(&p) != nil {
			return listing{}
		}
		found.paths, found.byPath[p.ImportPath] = append(found.paths, p.ImportPath), p
	}
	return found
}

// selected names the package's top-level tests that the user's -run and -skip let through,
// or once the suite is split, this shard's share of them.
func (r *run) selected(importPath string) []string {
	if r.share != nil {
		return r.share[importPath]
	}
	p := r.listing.byPath[importPath]
	return slices.DeleteFunc(source.Tests(p.Dir, slices.Concat(p.TestGoFiles, p.XTestGoFiles)), func(name string) bool {
		return r.selection.run.narrow(name) == nil || r.selection.skip.skips(name)
	})
}
