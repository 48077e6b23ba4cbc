package gate_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/org/llm-e2e-action/internal/gate"
	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/testutil"
)

var test = testutil.Test

func recorded(runs int, tests func(i int) []result.Test) history.History {
	h, _ := history.Parse(nil)
	for i := range runs {
		h.Add(result.Run{ID: fmt.Sprint(i), Tests: tests(i)}, history.Origin{})
	}
	return h
}

func compare(run *result.Run, baseline history.Baseline, mode gate.Mode) {
	(&gate.Gate{Mode: mode, Baseline: baseline}).Compare(run)
}

func TestDiagnoses(t *testing.T) {
	baseline := recorded(30, func(i int) []result.Test {
		tests := []result.Test{test("steady", "P", 1), test("wobbly", []string{"FP", "P", "P", "E"}[i%4], 1)}
		return append(tests, test("young", "P", 1))[:2+i/27]
	}).Baseline("")
	for _, c := range []struct {
		test result.Test
		want *result.Comparison
	}{
		{test("steady", "P", 1.9), nil},
		{test("steady", "P", 3), &result.Comparison{Passes: 30, Attempts: 30, Runs: 30, Slower: true, Seconds: 3, UsualSeconds: 1}},
		{test("steady", "FP", 1), &result.Comparison{Diagnosis: result.Inconclusive, Passes: 30, Attempts: 30, Runs: 30}},
		{test("steady", "FFF", 1), &result.Comparison{Diagnosis: result.Regressed, Passes: 30, Attempts: 30, Runs: 30}},
		{test("wobbly", "FP", 1), &result.Comparison{Diagnosis: result.KnownFlaky, Passes: 23, Attempts: 31, Runs: 23}},
		{test("young", "FFF", 1), &result.Comparison{Diagnosis: result.Inconclusive, Passes: 3, Attempts: 3, Runs: 3, MissingRuns: 7}},
		{test("unseen", "FP", 1), &result.Comparison{Diagnosis: result.NewTest, MissingRuns: 10}},
	} {
		run := result.Run{Tests: []result.Test{c.test}}
		compare(&run, baseline, gate.Warn)
		if diff := cmp.Diff(c.want, run.Tests[0].History); diff != "" || run.Verdict() != result.Passed {
			t.Errorf("%s is %s:\n%s", c.test.Name, run.Verdict(), diff)
		}
	}
}

// suite has 40 tests, of which those that failsOnce picks need a retry.
func suite(failsOnce func(i int) bool) (tests []result.Test) {
	for i := range 40 {
		tests = append(tests, test(fmt.Sprint(i), map[bool]string{true: "FP", false: "P"}[failsOnce(i)], 1))
	}
	return tests
}

func TestASuiteCanRegressWithNoTestToBlame(t *testing.T) {
	baseline := recorded(30, func(int) []result.Test { return suite(func(int) bool { return false }) }).Baseline("")
	for mode, want := range map[gate.Mode]result.Status{gate.Fail: result.Failed, gate.Warn: result.Passed, gate.Off: result.Passed} {
		run := result.Run{Tests: suite(func(i int) bool { return i < 12 })}
		if compare(&run, baseline, mode); run.Verdict() != want || run.Baseline.SuiteRegressed == (mode == gate.Off) {
			t.Errorf("%s: %s with %+v", mode, run.Verdict(), run.Baseline)
		}
	}
}

func TestShardsAreNeverGreenerThanTheWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	baseline := recorded(30, func(int) []result.Test { return suite(func(int) bool { return random.IntN(12) == 0 }) }).Baseline("")
	onlyPooled := 0
	for range 300 {
		rate := random.Float64() / 2
		whole := result.Run{Tests: suite(func(int) bool { return random.Float64() < rate })}
		shards := make([]result.Run, 1+random.IntN(6))
		for _, test := range whole.Tests {
			shard := &shards[random.IntN(len(shards))]
			shard.Tests = append(shard.Tests, test)
		}
		someRed := false
		for i := range shards {
			shards[i].Shard = result.Shard{Index: i + 1, Count: len(shards)}
			compare(&shards[i], baseline, gate.Fail)
			someRed = someRed || shards[i].Verdict() != result.Passed
		}
		compare(&whole, baseline, gate.Fail)
		// The merge need not repeat the shards' setting.
		pooled := gate.Pool(shards, gate.Warn)
		if someRed {
			continue
		}
		if diff := cmp.Diff(whole.ClosedGates, pooled.ClosedGates); diff != "" {
			t.Fatalf("%d shards differ from the whole:\n%s", len(shards), diff)
		}
		onlyPooled += len(pooled.ClosedGates)
		if off := gate.Pool(shards, gate.Off); off.Verdict() != result.Passed {
			t.Fatal("the gate is off, and failed the run")
		}
	}
	if onlyPooled == 0 {
		t.Error("no run needed the shards' evidence together")
	}
}

func TestLimitRetryRate(t *testing.T) {
	for retried, want := range map[int]result.Status{8: result.Passed, 9: result.Failed} {
		run := result.Run{Tests: suite(func(i int) bool { return i < retried })}
		if gate.LimitRetryRate(&run, 0.2); run.Verdict() != want {
			t.Errorf("%d of 40 retried is %s", retried, run.Verdict())
		}
	}
}

func BenchmarkLoadAndJudge5000Tests(b *testing.B) {
	suite := func(run int) (tests []result.Test) {
		for i := range 5000 {
			tests = append(tests, test(fmt.Sprint("TestQuestion/number_", i), map[bool]string{true: "FP", false: "P"}[(i+run)%8 == 0], 1.234))
			tests[i].Attempts[0].Tokens.Input = 1234
		}
		return tests
	}
	data, _ := recorded(history.Window, suite).Bytes()
	tests := suite(0)
	for b.Loop() {
		h, err := history.Parse(data)
		if err != nil {
			b.Fatal(err)
		}
		compare(&result.Run{Tests: tests}, h.Baseline(""), gate.Fail)
	}
	b.ReportMetric(float64(len(data))/1e6, "MB")
}
