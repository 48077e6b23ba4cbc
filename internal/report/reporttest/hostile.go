package reporttest

import (
	"math"
	"math/rand/v2"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
)

// Pieces of text that mean something to Markdown, GitHub, XML or a terminal.
var fragments = []string{
	"`", "``", "```", "~~~", strings.Repeat("`", 90), "|", `\|`, `\`, `\\`, " ", "    ", "\t", "\n", "\n\n", "\r", "\r\n",
	"@octocat", "@org/team", "&#64;octocat", "#123", "GH-12", "deadbeef", "me@evil.example", ":tada:", "$x$",
	"[a](https://evil.example)", "![a](https://evil.example/a.png)", "https://evil.example", "www.evil.example", "[^1]", "[a]: /b",
	"<img src=x>", "<script>", "</details>", "</sub>", "<!--", "-->", "<", "&", "&amp;", "]]>", "<![CDATA[", `"`, "'", "(", ")",
	"# ", "> ", "- ", "1. ", "---", "===", "**", "_", "~~", "[ ] ", "::error::x", "##[error]x", ".", ",",
	"\x00", "\x1b[31m", "\x1b", "\xff", "\xe2\x80", "\ufffe", "\u202e", "\u2066", "\u2028", "\u0085", "\u00a0", "word", "日本語", "🙂",
}

// Hostile is a random run in which every string is made of such pieces. Names
// repeat, and statuses need not agree with attempts, as in a forged result.json.
func Hostile(seed uint64) result.Run {
	r := rand.New(rand.NewPCG(seed, 0))
	s := func() string {
		var out strings.Builder
		for range pick(r, 0, 1, 2, 4, 8, 16, 120) {
			out.WriteString(pick(r, fragments...))
		}
		return out.String()
	}
	kind := func() result.Kind { return pick(r, result.Assertion, result.Timeout, result.Kind(s())) }
	suites := []string{s(), pick(r, "llm-e2e", s())}[:1+r.IntN(2)]
	run := result.Run{Seconds: 100 * r.NormFloat64(), Command: s(), Directory: s()}
	for range r.IntN(14) {
		test := result.Test{
			Suite: pick(r, suites...), Name: pick(r, s(), s(), "same", "same (2)", "[problem] unknown"), Stopped: s(), Reproduce: s(),
			Status: pick(r, result.Passed, result.Flaky, result.Failed, result.Errored, result.Skipped, result.Status(s())),
		}
		for range pick(r, 0, 1, 2, 3, 3, 11) {
			test.Attempts = append(test.Attempts, result.Attempt{
				Outcome: pick(r, result.OutcomePassed, result.OutcomeFailed, result.OutcomeErrored, result.OutcomeSkipped, result.Outcome(s())),
				Kind:    kind(), Rule: s(), Message: s(), Seconds: r.NormFloat64(), File: s(), Line: r.IntN(9) - 2, Output: s(),
				Observed: observed(r, s), Sample: r.IntN(4) == 0,
			})
		}
		run.Tests = append(run.Tests, test)
	}
	for range r.IntN(3) {
		run.Problems = append(run.Problems, result.Problem{Kind: kind(), Suite: pick(r, "", suites[0]), Message: s(), Output: s()})
	}
	for range r.IntN(3) {
		run.ClosedGates = append(run.ClosedGates, result.ClosedGate{Name: s(), Message: s()})
	}
	for range r.IntN(3) {
		run.Warnings = append(run.Warnings, s())
	}
	if seed%2 == 1 {
		addCalls(&run, r, s)
	}
	return run
}

func addCalls(run *result.Run, r *rand.Rand, s func() string) {
	count := func() int { return pick(r, 0, 0, 1, 12345, -7, math.MaxInt, math.MinInt) }
	amount := func() float64 { return pick(r, 0, 0.0042, 1e-300, -3, math.MaxFloat64) }
	calls := func() (calls []result.Call) {
		for range pick(r, 0, 1, 1, 2, 8) {
			cost := amount()
			call := result.Call{
				Endpoint: s(), Model: s(), Status: pick(r, 200, 200, 503, count()), Seconds: amount(),
				Fault: pick(r, "", "", result.Server, result.Kind(s())), Error: pick(r, "", s()), Healed: r.IntN(2) == 0,
				Refused: r.IntN(9) == 0, Finish: pick(r, "stop", s()), Shared: r.IntN(4) == 0, Among: count(),
				InputTokens: count(), CachedTokens: count(), OutputTokens: count(), Cost: pick(r, nil, &cost),
				Prompt: s(), Answer: s(), Leg: pick(r, "", "", s()),
			}
			for range pick(r, 0, 0, 0, 1, 9) {
				call.ToolCalls = append(call.ToolCalls, result.ToolCall{Name: s(), Arguments: s()})
				call.Checks = append(call.Checks, result.Check{Name: s(), Reason: s()})
			}
			calls = append(calls, call)
		}
		return calls
	}
	run.ModelCalls, run.Calls = pick(r, result.Record, result.Record, result.Observe, result.Replay, result.ModelCalls(s())), calls()
	for _, test := range run.Tests {
		for i := range test.Attempts {
			test.Attempts[i].Calls = calls()
		}
	}
}

func observed(r *rand.Rand, s func() string) result.Observed {
	count := func() int { return pick(r, 0, 0, 1, 12345, -7, math.MaxInt) }
	seconds := func() float64 { return pick(r, 0, 1.5, -3, math.MaxFloat64) }
	o := result.Observed{
		Tokens: result.Tokens{Input: count(), Output: count()},
		Requests: result.Requests{
			Successful: count(), Failed: count(), Timed: count(), Seconds: seconds(), MinSeconds: seconds(), MaxSeconds: seconds(),
		},
	}
	for range pick(r, 0, 1, 1, 2, 10) {
		o.Checks = append(o.Checks, result.Check{Name: s(), Passed: r.IntN(2) == 0, Required: r.IntN(2) == 0, Reason: s()})
	}
	for range pick(r, 0, 0, 1, 1, 6) {
		o.Answers = append(o.Answers, s())
	}
	return o
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
