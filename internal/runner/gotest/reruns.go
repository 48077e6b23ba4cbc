package gotest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// gotestsum --rerun-fails starts `go test -json -test.run=^Name$ package` for every failure in the output, and so for
// each of our attempts. Retries must not stack, so such a command gets the test's verdict again and runs nothing.
// Each go test is a process of its own, so the verdicts are kept in files beside the shim.

// verdictFile is where the verdict is kept of the test that pattern selects. Another environment or other flags, as for
// a second model, make it another test.
func (r *run) verdictFile(importPath, pattern string) string {
	env := slices.DeleteFunc(slices.Sorted(slices.Values(r.env)), func(variable string) bool {
		return strings.HasPrefix(variable, "_=") || strings.HasPrefix(variable, "SHLVL=")
	})
	flags := r.invocation.words(func(name string) bool { return name != "run" && name != "coverprofile" })
	slices.Sort(flags)
	identity := fmt.Sprintf("%q", [][]string{env, flags, r.invocation.binaryArgs, {importPath, pattern}})
	return filepath.Join(r.shimDir, fmt.Sprintf("verdict-%x", sha256.Sum256([]byte(identity))))
}

// keepVerdicts saves the verdict of each test that the output shows as failed.
func (s *suite) keepVerdicts() {
	if !s.run.printer.json || s.run.shimDir == "" {
		return
	}
	for _, n := range s.nodes {
		if !n.shownFailed {
			continue
		}
		verdict := event{Action: "pass", Package: s.name, Test: n.name}
		if namesake := s.nodes[key{n.top().name, 1}]; namesake != nil || n.any((*node).failsRun) {
			verdict.Action = "fail"
		}
		data, _ := json.Marshal(verdict)
		// Without the file the rerun is a test of its own, which clears nothing.
		_ = os.WriteFile(s.run.verdictFile(s.name, filter{exactly(n.name)}.String()), data, 0o600)
	}
}

// keptVerdict returns the verdict that args ask for, if they are a rerun of a test that has had its attempts.
func (r *run) keptVerdict(args []string) (verdict event, found bool) {
	pattern := r.invocation.get("run")
	if len(r.invocation.packages) != 1 || r.shimDir == "" || !slices.Contains(args, "-test.run="+pattern) {
		return event{}, false
	}
	data, err := os.ReadFile(r.verdictFile(r.invocation.packages[0], pattern))
	return verdict, err == nil && json.Unmarshal(data, &verdict) == nil
}

// repeatVerdict prints the events of a test that ends so, and returns the exit status.
func (r *run) repeatVerdict(verdict event) (exit int) {
	r.client.Warn("The command reran failed tests, as gotestsum --rerun-fails does. Retries do not stack, so each rerun " +
		"got the test's verdict again. Use max-attempts instead, and list in retry-on the kinds of " +
		"error to retry, such as server.")
	for _, e := range []map[string]string{
		{"Action": "run", "Test": verdict.Test},
		{"Action": "output", "Test": verdict.Test, "Output": "llm-e2e: not run again, as it has had its attempts\n"},
		{"Action": verdict.Action, "Test": verdict.Test},
		{"Action": verdict.Action},
	} {
		e["Package"] = verdict.Package
		line, _ := json.Marshal(e)
		r.printer.print(string(line) + "\n")
	}
	r.printer.flush()
	if verdict.Action == "fail" {
		return 1
	}
	return 0
}
