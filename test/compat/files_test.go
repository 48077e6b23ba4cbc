package compat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/testutil/sharedtest"
)

func TestFiles(t *testing.T)       { eachRelease(t, "testdata", checkFiles) }
func TestSharedFiles(t *testing.T) { eachRelease(t, sharedtest.Path(t, "released"), checkFiles) }

func checkFiles(t *testing.T, release string) {
	t.Run("result is rewritten whole", func(t *testing.T) {
		released := read(t, release, "result.json")
		run, err := result.Decode(released)
		must(t, err)
		var now bytes.Buffer
		must(t, result.Encode(&now, run))
		jsonValues(t, released).keptIn(t, jsonValues(t, now.Bytes()))
	})
	t.Run("history is rewritten whole", func(t *testing.T) {
		released := read(t, release, "history.json")
		parsed, err := history.Parse(released)
		must(t, err)
		now, err := parsed.Bytes()
		must(t, err)
		jsonValues(t, released).keptIn(t, jsonValues(t, now))
	})
	t.Run("report on result", func(t *testing.T) {
		out := report(t, release, "result.json")
		// A report merges runs, so it has none of their ids.
		released := jsonValues(t, read(t, release, "result.json")).filter(func(path string) bool { return path != "/id" })
		released.keptIn(t, jsonValues(t, read(t, out, "result.json")))
		xmlValues(t, read(t, release, "junit.xml")).keptIn(t, xmlValues(t, read(t, out, "junit.xml")))
	})
	t.Run("report on junit", func(t *testing.T) {
		out := report(t, release, "junit.xml")
		released := jsonValues(t, read(t, release, "result.json")).filter(readFromJUnit.MatchString)
		released.keptIn(t, jsonValues(t, read(t, out, "result.json")))
	})
	t.Run("dashboard", func(t *testing.T) { checkDashboard(t, release) })
	t.Run("history is judged", func(t *testing.T) { checkJudged(t, release) })
	t.Run("run appends to history", func(t *testing.T) { checkAppend(t, release) })
}

// readFromJUnit matches the fields of result.json that the JUnit reader restores. Checks, answers and requests are
// written to junit.xml but not read back.
var readFromJUnit = regexp.MustCompile(`^/verdict$|^/tests/\d+/(suite|name|status|attempts/\d+/(outcome|kind|message))$`)

// report runs llm-e2e report on one released file, checks the exit code, and returns the output folder.
func report(t *testing.T, release, name string) string {
	t.Helper()
	verdict := jsonValues(t, read(t, release, "result.json"))["/verdict"]
	want := map[any]int{"passed": 0, "failed": 1, "errored": 3}[verdict]
	dir := t.TempDir()
	if log, code := llmE2E(t, dir, "report", "--output-dir", "out", filepath.Join(release, name)); code != want {
		t.Fatalf("exit code %d, want %d:\n%s", code, want, log)
	}
	return filepath.Join(dir, "out")
}

// A leg is what these tests need of a history's leg, read without the code under test.
type leg struct {
	Tests []struct{ Suite, Name string }
	Runs  []struct{ Reasons map[int][]string }
}

func legs(t *testing.T, data []byte) map[string]leg {
	t.Helper()
	var file struct{ Legs map[string]leg }
	must(t, json.Unmarshal(data, &file))
	if len(file.Legs) == 0 {
		t.Fatal("the history has no legs")
	}
	return file.Legs
}

func checkDashboard(t *testing.T, release string) {
	page, code := llmE2E(t, t.TempDir(), "dashboard", "--history", filepath.Join(release, "history.json"))
	if code != 0 {
		t.Fatalf("exit code %d:\n%s", code, page)
	}
	page = html.UnescapeString(page)
	for name, leg := range legs(t, read(t, release, "history.json")) {
		wanted := map[string]bool{fmt.Sprintf("%d runs", len(leg.Runs)): true}
		for _, run := range leg.Runs {
			for column := range run.Reasons {
				wanted[leg.Tests[column].Name] = true // a test that failed at least once
			}
		}
		for text := range wanted {
			if !strings.Contains(page, text) {
				t.Errorf("leg %q: the page lacks %q", name, text)
			}
		}
	}
}

// checkJudged has every test of each leg fail all of its attempts.
func checkJudged(t *testing.T, release string) {
	for name, leg := range legs(t, read(t, release, "history.json")) {
		failures := slices.Repeat([]result.Attempt{{Outcome: result.OutcomeFailed, Kind: result.Assertion}}, result.AttemptLimit)
		var dead []result.Test
		for _, test := range leg.Tests {
			dead = append(dead, result.Test{Suite: test.Suite, Name: test.Name, Status: result.Failed, Attempts: failures})
		}
		var saved bytes.Buffer
		must(t, result.Encode(&saved, result.Run{Leg: name, Tests: dead}))
		dir := t.TempDir()
		write(t, dir, "saved.json", saved.Bytes())
		log, _ := llmE2E(t, dir, "report", "--history", filepath.Join(release, "history.json"), "--output-dir", "out", "saved.json")
		run, err := result.Decode(read(t, dir, "out/result.json"))
		must(t, err)
		if !slices.ContainsFunc(run.Tests, func(test result.Test) bool { return test.Found(result.Regressed) }) || !run.Baseline.SuiteRegressed {
			t.Errorf("leg %q: no regression was found:\n%s", name, log)
		}
	}
}

// checkAppend takes one leg at a time, because recording a run drops the other legs once they are old.
func checkAppend(t *testing.T, release string) {
	released := read(t, release, "history.json")
	for name, before := range legs(t, released) {
		dir := t.TempDir()
		write(t, dir, "history.json", released)
		write(t, dir, "passing", []byte(`<testsuite name="new"><testcase classname="new" name="test"/></testsuite>`))
		log, code := llmE2E(t, dir, "run", "--history", "history.json", "--record-history", "always",
			"--comment-key", name, "--junit-input", "report.xml", "--", "cp", "passing", "report.xml")
		now := read(t, dir, "history.json")
		if runs := len(legs(t, now)[name].Runs); code != 0 || runs != len(before.Runs)+1 {
			t.Fatalf("leg %q: exit code %d and %d runs, want 0 and %d:\n%s", name, code, runs, len(before.Runs)+1, log)
		}
		inLeg := func(path string) bool { return strings.HasPrefix(path, "/legs/"+name+"/") }
		jsonValues(t, released).filter(inLeg).keptIn(t, jsonValues(t, now))
	}
}
