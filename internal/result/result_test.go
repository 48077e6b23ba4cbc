package result_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/org/llm-e2e-action/internal/result"
)

var (
	pass    = result.Attempt{Outcome: result.OutcomePassed, Seconds: 1}
	fail    = result.Attempt{Outcome: result.OutcomeFailed, Kind: result.Assertion, Message: "a < b", Seconds: 2}
	timeout = result.Attempt{Outcome: result.OutcomeErrored, Kind: result.Timeout, Seconds: 4}
	skip    = result.Attempt{Outcome: result.OutcomeSkipped}
)

func test(status result.Status, attempts ...result.Attempt) result.Test {
	return result.Test{Suite: "shop", Name: "TestRefund", Status: status, Attempts: attempts}
}

func runOf(statuses ...result.Status) result.Run {
	var run result.Run
	for _, status := range statuses {
		run.Tests = append(run.Tests, test(status))
	}
	return run
}

func TestVerdict(t *testing.T) {
	problems := []result.Problem{{Kind: result.Build}}
	for name, c := range map[string]struct {
		run  result.Run
		want result.Status
	}{
		"flaky and skipped tests pass":     {runOf(result.Passed, result.Flaky, result.Skipped), result.Passed},
		"a system error":                   {runOf(result.Passed, result.Errored), result.Errored},
		"a failure outranks an error":      {runOf(result.Errored, result.Failed), result.Failed},
		"an unknown status is not a pass":  {runOf("PASSED"), result.Errored},
		"a missing status is not a pass":   {runOf(""), result.Errored},
		"a problem beside passing tests":   {result.Run{Tests: runOf(result.Passed).Tests, Problems: problems}, result.Errored},
		"a closed gate outranks a problem": {result.Run{Problems: problems, ClosedGates: []result.ClosedGate{{}}}, result.Failed},
	} {
		if got := c.run.Verdict(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestCount(t *testing.T) {
	got := result.Count([]result.Test{
		test(result.Passed, pass),
		test(result.Passed, pass, pass), // a second pass that min-passes asked for is no retry
		test(result.Flaky, fail, fail, pass),
		test(result.Failed, pass, fail, fail),
		test(result.Errored, timeout),
		test(result.Skipped, skip),
	})
	want := result.Totals{
		Tests: 6, Passed: 3, Flaky: 1, Failed: 1, Errored: 1, Skipped: 1, Attempts: 10,
		Retried: 2, Retries: 3, RetrySeconds: 5, FirstAttemptPasses: 3, PassedOn: []int{2, 0, 1},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if got.RetryRate() != 0.4 || got.FirstAttemptPassRate() != 0.6 {
		t.Errorf("rates are %v and %v, want 0.4 and 0.6", got.RetryRate(), got.FirstAttemptPassRate())
	}
	if rate := result.Count(runOf(result.Skipped).Tests).RetryRate(); rate != 0 {
		t.Errorf("the retry rate without an executed test is %v", rate)
	}
}

func TestTheAttemptThatExplainsATest(t *testing.T) {
	auth := result.Attempt{Outcome: result.OutcomeErrored, Kind: result.Auth}
	for _, c := range []struct {
		test result.Test
		want int
	}{
		{test(result.Passed, pass), -1},
		{test(result.Flaky, fail, timeout, pass), 1},
		{test(result.Failed, fail, fail, fail), 2},
		{test(result.Failed, timeout, fail, timeout), 1},
		{test(result.Errored, fail, timeout, skip), 1},
		{test(result.Errored, timeout, timeout, fail), 1},
		{test(result.Errored, fail, auth, timeout), 1},
	} {
		if got := c.test.Explaining(); got != c.want {
			t.Errorf("%+v: got attempt %d, want %d", c.test, got, c.want)
		}
	}
}

func TestKinds(t *testing.T) {
	for _, kind := range result.RetryableKinds {
		if !kind.Valid() || (kind.Outcome() == result.OutcomeFailed) != (kind == result.Assertion) {
			t.Errorf("%s: valid %v, outcome %s", kind, kind.Valid(), kind.Outcome())
		}
	}
	if forged := result.Kind("<img>"); forged.Valid() || forged.Label() != result.Unknown.Label() || forged.Outcome() != result.OutcomeErrored {
		t.Errorf("a forged kind has the label %q and the outcome %s", forged.Label(), forged.Outcome())
	}
	if !result.RateLimit.Transient() || result.Quota.Transient() {
		t.Error("waiting cures a rate limit, and not an exhausted quota")
	}
}

func TestEncodeKeepsItsFormat(t *testing.T) {
	for want, run := range map[string]result.Run{
		`{"version":1,"verdict":"errored","seconds":0,"tests":[],"problems":[{"kind":"build","message":"no"}]}`: {
			Problems: []result.Problem{{Kind: result.Build, Message: "no"}},
		},
		`{"version":1,"verdict":"passed","seconds":3,"tests":[{"suite":"shop","name":"TestRefund","status":"flaky","attempts":[` +
			`{"outcome":"failed","kind":"assertion","message":"a < b","seconds":2},{"outcome":"passed","seconds":1}]}],"problems":[]}`: {
			Seconds: 3, Tests: []result.Test{test(result.Flaky, fail, pass)},
		},
	} {
		var encoded, got bytes.Buffer
		if err := result.Encode(&encoded, run); err != nil {
			t.Fatal(err)
		}
		if err := json.Compact(&got, encoded.Bytes()); err != nil || got.String() != want {
			t.Errorf("got %s and %v, want %s", &got, err, want)
		}
	}
}

func TestDistinctLeavesEachFirstNameAlone(t *testing.T) {
	var tests []result.TestID
	for _, name := range []string{"a", "a", "a (2)", "a", "a (2)", "b"} {
		tests = append(tests, result.TestID{Name: name})
	}
	want := []string{"a", "a (3)", "a (2)", "a (4)", "a (2) (2)", "b", "a"}
	if got := result.Distinct(append(tests, result.TestID{Suite: "other", Name: "a"})); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
