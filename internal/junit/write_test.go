package junit_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/report/reporttest"
	"github.com/org/llm-e2e-action/internal/result"
)

type counts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

func (c *counts) add(other counts) {
	*c = counts{c.Tests + other.Tests, c.Failures + other.Failures, c.Errors + other.Errors}
}

func wantCounts(run result.Run) counts {
	totals := result.Count(run.Tests)
	return counts{totals.Tests + len(run.Problems) + len(run.ClosedGates), totals.Failed + len(run.ClosedGates), totals.Errored + len(run.Problems)}
}

type document struct {
	counts
	Suites []struct {
		counts
		Cases []struct {
			Name      string   `xml:"name,attr"`
			Classname string   `xml:"classname,attr"`
			Failures  []string `xml:"failure"`
			Errors    []string `xml:"error"`
			Skips     []string `xml:"skipped"`
			Flakes    []string `xml:"flakyFailure"`
		} `xml:"testcase"`
	} `xml:"testsuite"`
}

func render(t *testing.T, run result.Run, format junit.Format) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := junit.Write(&out, run, format); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func parse(t *testing.T, data []byte) document {
	t.Helper()
	var doc document
	if err := xml.Unmarshal(data, &doc); err != nil {
		t.Fatalf("%v in:\n%s", err, data)
	}
	return doc
}

func TestGolden(t *testing.T) {
	reporttest.Golden(t, "red.xml", string(render(t, reporttest.Red(), junit.Annotated)))
	reporttest.Golden(t, "observed.xml", string(render(t, reporttest.Observed(), junit.Annotated)))
	reporttest.Golden(t, "calls.xml", string(render(t, reporttest.Called(), junit.Annotated)))
	reporttest.Golden(t, "broken.xml", string(render(t, reporttest.Broken(), junit.Annotated)))
	reporttest.Golden(t, "broken-strict.xml", string(render(t, reporttest.Broken(), junit.Strict)))
}

func TestAwkwardBytesStayWellFormed(t *testing.T) {
	for printed, want := range map[string]string{
		"\x1b[31mred\x1b[0m": "red",
		"a\x00b":             "a\ufffdb",
		"a\xffb":             "a\ufffdb",
		"a]]>b</failure>":    "a]]>b</failure>",
	} {
		run := result.Run{Tests: []result.Test{{Name: "T", Status: result.Failed, Attempts: []result.Attempt{
			{Outcome: result.OutcomeFailed, Kind: result.Assertion, Message: printed, Output: printed},
		}}}}
		got := parse(t, render(t, run, junit.Annotated)).Suites[0].Cases[0].Failures[0]
		if want = "attempt 1: " + want + "\n    " + want; got != want {
			t.Errorf("%q became %q, want %q", printed, got, want)
		}
	}
}

func TestHostileRunsKeepTheirStructure(t *testing.T) {
	for seed := range uint64(200) {
		run := reporttest.Hostile(seed)
		doc := parse(t, render(t, run, junit.Annotated))
		var total counts
		seen, flaky := map[[2]string]bool{}, 0
		for _, suite := range doc.Suites {
			var found counts
			for _, c := range suite.Cases {
				found.add(counts{1, len(c.Failures), len(c.Errors)})
				id := [2]string{c.Classname, c.Name}
				if seen[id] || len(c.Failures)+len(c.Errors)+len(c.Skips) > 1 {
					t.Fatalf("seed %d: testcase %q is repeated or has two results", seed, id)
				}
				seen[id] = true
				flaky += min(1, len(c.Flakes))
			}
			if found != suite.counts {
				t.Fatalf("seed %d: a suite says %v and holds %v", seed, suite.counts, found)
			}
			total.add(found)
		}
		if want := wantCounts(run); total != want || doc.counts != want {
			t.Fatalf("seed %d: the report says %v and holds %v, want %v", seed, doc.counts, total, want)
		}
		if want := result.Count(run.Tests).Flaky; flaky != want {
			t.Fatalf("seed %d: %d testcases have a flakyFailure, want %d", seed, flaky, want)
		}
		if green := total.Failures+total.Errors == 0; green != (run.Verdict() == result.Passed) {
			t.Fatalf("seed %d: %v for a run that %s", seed, total, run.Verdict())
		}
	}
}

func TestAReplaySaysSoAndHasNoCost(t *testing.T) {
	run := reporttest.Called()
	run.ModelCalls = result.Replay
	for _, format := range []junit.Format{junit.Annotated, junit.Strict} {
		got := string(render(t, run, format))
		if !strings.Contains(got, "nothing was spent") || strings.Contains(got, `cost"`) || strings.Contains(got, "$") {
			t.Errorf("as %s:\n%s", format, got)
		}
	}
}

func TestManyCallsKeepTheReportBounded(t *testing.T) {
	for _, shape := range [][2]int{{10, 330}, {700, 1}, {300, 30}} {
		got := render(t, reporttest.Agents(shape[0], shape[1]), junit.Annotated)
		if answers := bytes.Count(got, []byte("said: the last answer")); len(got) > 24<<20 || answers != 3*shape[0] {
			t.Errorf("%d tests of %d calls an attempt: %d bytes, with %d last answers", shape[0], shape[1], len(got), answers)
		}
	}
}

func TestWriteReportsTrouble(t *testing.T) {
	_, closed := io.Pipe()
	closed.Close()
	if err := junit.Write(closed, reporttest.Red(), junit.Strict); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a closed writer gave %v", err)
	}
}

func BenchmarkWrite(b *testing.B) {
	for name, n := range map[string]int{"5000 failures": 5000, "50000 failures": 50_000} {
		run := reporttest.Huge(n, "contains: no refund")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := junit.Write(io.Discard, run, junit.Annotated); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
