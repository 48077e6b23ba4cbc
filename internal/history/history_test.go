package history

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/testutil"
)

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

var test = testutil.Test

func recorded(runs int, tests func(i int) []result.Test) History {
	h, _ := Parse(nil)
	for i := range runs {
		h.Add(result.Run{ID: fmt.Sprint(i), Tests: tests(i)}, Origin{Recorded: noon.Add(time.Duration(i) * time.Hour), Branch: "main"})
	}
	return h
}

func TestVersion1StillOpensWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	h, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := h.Bytes(); string(again) != string(data) {
		t.Errorf("written again as:\n%s", again)
	}
	if got, want := h.Baseline("e2e").Usual(result.TestID{Suite: "shop", Name: "TestRefund"}).Counts, (Counts{Runs: 2, Passes: 3, Failures: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// PowerShell saves the output of git show like this.
func TestAHistoryInUTF16Opens(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(data)
	h, err := Parse(saved)
	if again, _ := h.Bytes(); err != nil || string(again) != string(data) {
		t.Errorf("error %v, and written again as:\n%s", err, again)
	}
}

func TestWindowDropsOldRunsAndTheirTests(t *testing.T) {
	h := recorded(Window+5, func(i int) []result.Test {
		return []result.Test{test(fmt.Sprint("once", i), "P", 1), test("always", "FP", 2)}
	})
	data, _ := h.Bytes()
	h, err := Parse(data)
	if err != nil || strings.Contains(string(data), "model text") {
		t.Fatalf("error %v, or model text in the file", err)
	}
	leg := h.Legs[""]
	always := slices.Index(leg.Tests, result.TestID{Suite: "e2e", Name: "always"})
	if len(leg.Runs) != Window || len(leg.Tests) != Window+1 {
		t.Errorf("%d runs of %d tests", len(leg.Runs), len(leg.Tests))
	}
	for _, run := range leg.Runs {
		if run.Outcomes[always] != "FP" || run.Milliseconds[always] != 4000 || len(run.Reasons) != 1 || run.Reasons[always][0] != "assertion" {
			t.Fatalf("the columns slipped: %+v", run)
		}
	}
}

func costing(dollars float64) result.Call {
	return result.Call{Status: 200, InputTokens: 100, Cost: &dollars, Prompt: "model text", Answer: "model text"}
}

func TestShardsAddUpTheirCallsAndUnknownIsNotZero(t *testing.T) {
	h, shared := recorded(0, nil), costing(0.5)
	shared.Shared = true
	for i, calls := range [][]result.Call{{{Status: 200}}, {costing(0)}, {costing(0.25), shared}} {
		own := test(fmt.Sprint(i), "P", 1)
		own.Attempts[0].Calls, own.Attempts[0].Tokens = calls, result.Tokens{}
		h.Add(result.Run{
			ID: fmt.Sprint(i), Shard: result.Shard{Index: i + 1, Count: 3}, ModelCalls: result.Record,
			Tests: []result.Test{own}, Calls: calls[1:],
		}, Origin{})
	}
	data, _ := h.Bytes()
	want := `"tokens":[0,100,100],"microdollars":[null,0,250000],` +
		`"model_calls":{"calls":4,"other_tokens":100,"microdollars":750000,"unpriced":1,"uncounted":1}`
	if !strings.Contains(string(data), want) || strings.Contains(string(data), "model text") {
		t.Errorf("got %s", data)
	}
}

func TestTheWindowKeepsCostsWithTheirTests(t *testing.T) {
	leg := recorded(Window+5, func(i int) []result.Test {
		always := test("always", "P", 1)
		always.Attempts[0].Calls = []result.Call{costing(0.25)}
		return []result.Test{test(fmt.Sprint("once", i), "P", 1), always}
	}).Legs[""]
	always := slices.Index(leg.Tests, result.TestID{Suite: "e2e", Name: "always"})
	for _, run := range leg.Runs {
		if dollars, _ := Dollars(At(run.Microdollars, always)); dollars != 0.25 {
			t.Fatalf("the column slipped: %+v", run)
		}
	}
}

func TestShardsMakeOneRunAndRepeatsAreIgnored(t *testing.T) {
	h := recorded(0, nil)
	for _, part := range []string{"a1", "b2", "a2", "a1", "b1"} {
		shard := result.Shard{Index: int(part[1] - '0'), Count: 2}
		h.Add(result.Run{ID: part, Shard: shard, Tests: []result.Test{test(part[1:], "P", 1)}}, Origin{WorkflowRun: int64(part[0])})
	}
	runs := h.Legs[""].Runs
	if diff := cmp.Diff([][]string{{"a1", "a2"}, {"b2", "b1"}}, [][]string{runs[0].Parts, runs[1].Parts}); diff != "" || len(runs) != 2 {
		t.Errorf("%d runs:\n%s", len(runs), diff)
	}
}

func TestDurationsHoldStillWhileHistoryGrows(t *testing.T) {
	slowing := func(i int) []result.Test { return []result.Test{test("a", "P", float64(i+1))} }
	for event, want := range map[time.Time]float64{{}: 1, noon.Add(9*time.Hour + time.Minute): 7} {
		for runs := 9; runs < 13; runs++ {
			if got := recorded(runs, slowing).Durations("", event)[result.TestID{Suite: "e2e", Name: "a"}]; got != want {
				t.Errorf("with %d runs and an event at %v: %v seconds, want %v", runs, event, got, want)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	data, _ := os.ReadFile("testdata/version1.json")
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		h, err := Parse(data)
		if err != nil {
			return
		}
		for leg := range h.Legs {
			h.Baseline(leg)
			h.Durations(leg, noon)
			h.Add(result.Run{Leg: leg, Tests: []result.Test{test("new", "FP", 1)}}, Origin{})
		}
		if data, err = h.Bytes(); err == nil {
			if _, err := Parse(data); err != nil {
				t.Fatalf("what was written does not read: %v", err)
			}
		}
	})
}
