// Package compat checks the compatibility promises of docs/formats.md against every release. Each folder of testdata
// holds the files that one release wrote and a record of its interface; docs/releasing.md says how to add one.
package compat

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

const root = "../.."

// binary is llm-e2e, built from this checkout.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "compat-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "llm-e2e")
	if output, err := exec.Command("go", "build", "-o", binary, root+"/cmd/llm-e2e").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("build llm-e2e: %v\n%s", err, output))
	}
	m.Run()
}

// eachRelease runs check as a subtest on the absolute path of each folder in parent.
func eachRelease(t *testing.T, parent string, check func(t *testing.T, release string)) {
	t.Helper()
	entries, err := os.ReadDir(parent)
	must(t, err)
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !entry.IsDir() })
	if len(entries) == 0 {
		t.Fatalf("%s holds no release", parent)
	}
	for _, entry := range entries {
		release, err := filepath.Abs(filepath.Join(parent, entry.Name()))
		must(t, err)
		t.Run(entry.Name(), func(t *testing.T) { check(t, release) })
	}
}

// llmE2E runs the binary in dir, outside any workflow, and returns its output and exit code.
func llmE2E(t *testing.T, dir string, args ...string) (string, int) {
	t.Helper()
	github := httptest.NewServer(http.NotFoundHandler())
	defer github.Close()
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GITHUB_API_URL=" + github.URL}
	output, err := cmd.CombinedOutput()
	if exit := new(exec.ExitError); !errors.As(err, &exit) {
		must(t, err)
	}
	return string(output), cmd.ProcessState.ExitCode()
}

// output runs a program that must succeed.
func output(t *testing.T, dir, name string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return stdout
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return data
}

func write(t *testing.T, dir, name string, data []byte) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, name), data, 0o644))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
