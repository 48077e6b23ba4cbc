package gate_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/gate"
	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
	"github.com/org/llm-e2e-action/internal/testutil"
)

// past is a history in which the one test repeats these runs.
func past(runs ...string) history.Baseline {
	return recorded(30, func(i int) []result.Test { return []result.Test{test("a", runs[i%len(runs)], 1)} }).Baseline("")
}

var (
	id             = result.TestID{Suite: "e2e", Name: "a"}
	steady, wobbly = past("P"), past("P", "FP", "P", "FFP")
)

func policy(on ...result.Kind) retry.Policy {
	return retry.Policy{MaxAttempts: 3, MinPasses: 1, On: on, Budget: retry.NoBudget}
}

func TestSampling(t *testing.T) {
	usual, withServer, budget := policy(result.Assertion), policy(result.Assertion, result.Server), policy(result.Assertion)
	budget.Budget = 4
	fail, adaptive := gate.Gate{Mode: gate.Fail, Baseline: wobbly}, retry.Progress{Options: retry.TestOptions{Adaptive: true}}
	for name, c := range map[string]struct {
		gate     gate.Gate
		policy   retry.Policy
		test     retry.Progress
		attempts string
		want     string
	}{
		"a pass is enough":           {fail, usual, retry.Progress{}, "P", "passed"},
		"retries come first":         {fail, usual, retry.Progress{}, "F", "failed retry"},
		"bad luck is sampled":        {fail, usual, retry.Progress{}, "FFF", "failed sample"},
		"and cleared":                {fail, usual, retry.Progress{}, "FFFppppp", "flaky"},
		"a steady test regresses":    {gate.Gate{Mode: gate.Fail, Baseline: steady}, usual, retry.Progress{}, "FFF", "failed"},
		"warn takes no sample":       {gate.Gate{Mode: gate.Warn, Baseline: wobbly}, usual, retry.Progress{}, "FFF", "failed"},
		"no history":                 {gate.Gate{Mode: gate.Fail}, usual, retry.Progress{}, "FFF", "failed"},
		"costly":                     {gate.Gate{Mode: gate.Fail, Baseline: wobbly, Costly: true}, usual, retry.Progress{}, "FFF", "failed"},
		"thorough samples a pass":    {gate.Gate{Mode: gate.Thorough, Baseline: wobbly}, usual, retry.Progress{}, "P", "passed sample"},
		"opted out":                  {fail, usual, retry.Progress{Options: retry.TestOptions{Attempts: 1}}, "F", "failed"},
		"adaptive has more retries":  {gate.Gate{Mode: gate.Warn, Baseline: wobbly}, usual, adaptive, "FFF", "failed retry"},
		"off is off":                 {gate.Gate{Mode: gate.Off, Baseline: wobbly}, usual, adaptive, "FFF", "failed"},
		"errors are not sampled":     {fail, withServer, retry.Progress{}, "EEE", "errored"},
		"nor errors, then a failure": {fail, withServer, retry.Progress{}, "EEF", "failed"},
		"an error ends the clearing": {fail, withServer, retry.Progress{}, "FFFpe", "errored"},
		"a pass may meet an error":   {fail, withServer, retry.Progress{}, "FPee", "flaky sample"},
		"but not only errors":        {fail, withServer, retry.Progress{}, "FPeee", "errored"},
		"nor a kind not retried":     {fail, policy(result.Server), retry.Progress{}, "F", "failed"},
		"nor a skip":                 {fail, usual, retry.Progress{}, "FS", "failed"},
		"red may use the budget":     {fail, budget, retry.Progress{Spent: 3}, "FFF", "failed sample"},
		"but no more":                {fail, budget, retry.Progress{Spent: 4}, "FFF", "failed"},
		"green may use half":         {fail, budget, retry.Progress{Spent: 1}, "FP", "flaky sample"},
		"and no more":                {fail, budget, retry.Progress{Spent: 2}, "FP", "flaky"},
	} {
		c.test.Attempts = testutil.Attempts(c.attempts)
		decision := c.gate.Decide(c.policy, id, c.test)
		got := string(decision.Status)
		if decision.Again {
			got += map[bool]string{true: " sample", false: " retry"}[decision.Sample]
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestGreenIsDeservedWithTheGateOn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	greenAfterSamples := 0
	for range 20000 {
		g := gate.Gate{Mode: []gate.Mode{gate.Warn, gate.Fail, gate.Thorough}[random.IntN(3)], Baseline: []history.Baseline{steady, wobbly}[random.IntN(2)]}
		p := policy([]result.Kind{result.Assertion, result.Server}[:1+random.IntN(2)]...)
		p.MaxAttempts, p.Adaptive = 1+random.IntN(6), random.IntN(4) == 0
		p.MinPasses = 1 + random.IntN(p.MaxAttempts)
		script, decision := "", retry.Decision{Again: true}
		for decision.Again {
			letter := string("PPPPPPPPFFFFFFSEEX"[random.IntN(18)])
			if decision.Sample {
				letter = strings.ToLower(letter)
			}
			script += letter
			decision = g.Decide(p, id, retry.Progress{Attempts: testutil.Attempts(script)})
		}
		if len(script) > 2*result.AttemptLimit {
			t.Fatalf("%s is past every limit", script)
		}
		if decision.Status.Red() || script == "S" {
			continue
		}
		upper, retries := strings.ToUpper(script), strings.TrimRight(script, "pfsex")
		run := result.Run{Tests: []result.Test{test("a", script, 1)}}
		run.Tests[0].MaxAttempts = decision.Allowed
		g.Compare(&run)
		switch {
		case strings.Count(upper, "P") < p.MinPasses:
			t.Fatalf("%s is green without its %d passes", script, p.MinPasses)
		case strings.Contains(upper, "X"), strings.Contains(upper, "E") && len(p.On) == 1:
			t.Fatalf("%s is green with a system error that is not retried", script)
		case strings.Contains(upper, "E") && strings.Count(retries, "P") < p.MinPasses:
			t.Fatalf("%s sampled a system error into a pass", script)
		case run.Tests[0].Status.Red():
			t.Fatalf("%s was green while it ran, and has regressed afterwards", script)
		case retries != script:
			greenAfterSamples++
		}
	}
	if greenAfterSamples == 0 {
		t.Error("no test was sampled")
	}
}
