package junit_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/report/reporttest"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/testutil/sharedtest"
)

func tool(t *testing.T, name string) string {
	t.Helper()
	folder := os.Getenv("LLM_E2E_TOOLS")
	if folder == "" {
		t.Skip("set LLM_E2E_TOOLS to a folder that has venv/bin/python with junitparser and lxml, and node_modules/.bin/junit-to-ctrf")
	}
	return filepath.Join(folder, name)
}

func runTool(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", program, err, out, &stderr)
	}
	return out
}

func writeReport(t *testing.T, run result.Run, format junit.Format) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), fmt.Sprintf("report-%s.xml", format))
	if err := os.WriteFile(path, render(t, run, format), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestJunitparserTotalsAndStrictSchema(t *testing.T) {
	python := tool(t, "venv/bin/python")
	runs := []result.Run{{}, reporttest.Green(), reporttest.Red(), reporttest.Broken()}
	for seed := range uint64(30) {
		runs = append(runs, reporttest.Hostile(seed))
	}
	args := []string{"testdata/totals.py", sharedtest.Path(t, "junit/schemas/junit-10.xsd")}
	for _, run := range runs {
		args = append(args, writeReport(t, run, junit.Annotated), writeReport(t, run, junit.Strict))
	}
	decoder := json.NewDecoder(bytes.NewReader(runTool(t, python, args...)))
	for i := range 2 * len(runs) {
		var got struct {
			counts
			Skipped int
		}
		if err := decoder.Decode(&got); err != nil {
			t.Fatal(err)
		}
		if run := runs[i/2]; got.counts != wantCounts(run) || got.Skipped != result.Count(run.Tests).Skipped {
			t.Errorf("run %d: junitparser counted %+v, want %+v", i/2, got, wantCounts(run))
		}
	}
}

func TestJunitToCTRFTotals(t *testing.T) {
	converter := tool(t, "node_modules/.bin/junit-to-ctrf")
	type summary struct{ Tests, Passed, Failed, Skipped, Flaky int }
	for _, c := range []struct {
		run    result.Run
		format junit.Format
		want   summary
	}{
		{reporttest.Red(), junit.Annotated, summary{Tests: 8, Passed: 4, Failed: 3, Skipped: 1, Flaky: 2}},
		{reporttest.Green(), junit.Strict, summary{Tests: 5, Passed: 4, Skipped: 1, Flaky: 2}},
		{reporttest.Broken(), junit.Annotated, summary{Tests: 7, Passed: 1, Failed: 6, Flaky: 1}},
	} {
		path := filepath.Join(t.TempDir(), "ctrf.json")
		runTool(t, converter, writeReport(t, c.run, c.format), "-o", path)
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var got struct{ Results struct{ Summary summary } }
		if err := json.Unmarshal(data, &got); err != nil {
			t.Fatal(err)
		}
		if got.Results.Summary != c.want {
			t.Errorf("junit-to-ctrf counted %+v, want %+v", got.Results.Summary, c.want)
		}
	}
}
