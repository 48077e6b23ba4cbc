// Package gotest runs `go test` with retries.
//
// Suites start behind make and scripts, so the command line is not ours to
// edit. Instead our own binary stands first on PATH under the name go: it takes
// over `go test`, and hands every other command to the real go.
package gotest

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/org/llm-e2e-action/internal/process"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/runner"
	"github.com/org/llm-e2e-action/internal/wire"
)

// shimFolder is the last element of the shim's place on PATH, by which it is found again.
const shimFolder = "llm-e2e-go"

// Install puts the shim in dir. Without a go to stand in for, it does nothing.
func Install(dir string, env process.Env) ([]runner.Hook, error) {
	if !hasGo(env) {
		return nil, nil
	}
	folder := filepath.Join(dir, shimFolder)
	if _, err := runner.LinkSelf(folder, "go"); err != nil {
		return nil, err
	}
	return []runner.Hook{{Variable: "PATH", Value: folder, Separator: string(os.PathListSeparator)}}, nil
}

func hasGo(env process.Env) bool {
	_, err := env.LookPath("go")
	return err == nil
}

// IsShim reports whether a process named argv0 was started as the shim.
func IsShim(argv0 string) bool {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(argv0)), ".exe") == "go"
}

// Shim does the work of `go args...` and returns its exit status. For `go test`
// that is the status after retries, so make goes on after a flaky pass.
func Shim(ctx context.Context, args []string, env process.Env, stdout, stderr io.Writer) (int, error) {
	// Found by name, since a script may have kept PATH and dropped our other variables.
	bare := env.With("PATH", strings.Join(slices.DeleteFunc(filepath.SplitList(env.Get("PATH")), func(dir string) bool {
		return filepath.Base(dir) == shimFolder
	}), string(os.PathListSeparator)))
	goPath, err := bare.LookPath("go")
	if err != nil {
		return 0, err
	}
	inv, isTest := parseInvocation(args, env.Get("GOFLAGS"))
	address := env.Get(wire.AddressVariable)
	if !isTest || address == "" {
		return process.Replace(goPath, args, env)
	}

	dir, err := filepath.Abs(inv.get("C"))
	if err != nil {
		return 0, err
	}
	// A secret that the command itself exported is known only on this side.
	redactor := redact.New(env)
	r := &run{
		ctx: ctx, goPath: goPath, dir: dir, invocation: inv,
		env:       runner.Unhook(bare).With("PWD", dir),
		selection: selection{run: parseFilter(inv.get("run")), skip: parseFilter(inv.get("skip"))},
		redactor:  redactor,
		printer:   &printer{json: inv.on("json"), verbose: inv.on("v"), stdout: stdout, stderr: stderr, redactor: redactor},
		slots:     newSlots(inv.parallelPackages()),
		suites:    map[string]*suite{},
	}
	r.listing = sync.OnceValue(r.list)
	if r.client, err = wire.Open(address, "go test"); err != nil {
		return 0, err
	}
	if r.coverage, err = newCoverage(inv, dir); err != nil {
		return 0, fmt.Errorf("make room for coverage: %w", err)
	}
	r.execute()
	exit := 0
	if ctx.Err() != nil {
		exit = 1
	}
	if passed, err := r.client.Close(exit); !passed || exit != 0 {
		return 1, err
	}
	return 0, nil
}
