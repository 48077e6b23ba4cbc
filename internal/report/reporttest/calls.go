package reporttest

import (
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
)

func call(prompt, answer string) result.Call {
	cost := 0.012
	return result.Call{
		Endpoint: "POST api.example.com/v1/chat/completions", Model: "tiny", Status: 200, Seconds: 1.2, Finish: "stop",
		InputTokens: 1000, OutputTokens: 200, Cost: &cost, Prompt: prompt, Answer: answer,
	}
}

func calling(attempt result.Attempt, calls ...result.Call) result.Attempt {
	attempt.Output, attempt.Calls = "", calls
	attempt.Tokens = attempt.Usage().Tokens
	return attempt
}

// Called is a run that recorded its model calls: wrong answers, tools, faults, a shared call and one without a price.
func Called() result.Run {
	const question = "How long do I have to return a kettle?"
	fault := func(status int, kind result.Kind, message string) result.Call {
		return result.Call{Model: "tiny", Status: status, Seconds: 0.2, Fault: kind, Error: message, Prompt: question}
	}
	limited, down := fault(429, result.RateLimit, "the provider answered 429"), fault(503, result.Server, "the provider answered 503")
	limited.Healed = true
	cut := call(question, "Our policy has three parts:\n1. Keep the receipt.\n2. Return it within")
	cut.Finish = "length"
	lookup := call("Where is order 7?", "")
	lookup.Finish, lookup.ToolCalls = "tool_calls", []result.ToolCall{{Name: "find_order", Arguments: `{"id": 7}`}}
	shared := call("Say hello in French.", "Hello, {{name}}!")
	shared.Shared, shared.Among = true, 2
	shared.Checks = []result.Check{{Name: "no_placeholders", Reason: `found "{{name}}"`}}
	local := call("Greet me.", "Good morning!")
	local.Model, local.Cost = "house-model", nil

	missing := fail(42, `contains_all: missing "30 days"`, "")
	blank := calling(fail(90, "want the order's status", ""), lookup, call(`{"status": "shipped"}`, ""))
	blank.Checks = []result.Check{{Name: "not_empty", Reason: "the answer is blank"}}
	hidden := result.Attempt{Outcome: result.OutcomeErrored, Kind: result.Server, Rule: "model_call", Message: down.Error}
	run := result.Run{Command: "make e2e", ModelCalls: result.Record, Calls: []result.Call{shared}, Tests: []result.Test{
		test("TestGreeting", result.Passed, calling(pass, local)),
		test("TestRefund", result.Failed,
			calling(missing, limited, call(question, "Within a month.")), calling(missing, cut),
			calling(missing, call(question, "You can return it within 14 days."))),
		test("TestOrder", result.Flaky, blank, calling(pass, lookup, call(`{"status": "shipped"}`, "It has shipped."))),
		test("TestSummary", result.Errored, calling(hidden, down)),
		test("TestFrench", result.Failed, calling(fail(58, "want French", ""), shared)),
	}}
	for i := range run.Tests {
		run.Tests[i].Reproduce = ""
	}
	return run
}

// Agents is a run of n tests that each failed three times, after the given number of long calls in each attempt.
func Agents(n, calls int) result.Run {
	long := strings.Repeat("a <long> line\n", 290)
	list := append(slices.Repeat([]result.Call{call(long, long)}, calls-1), call(long, "the last answer"))
	run := Huge(n, "wrong")
	run.ModelCalls, run.Calls = result.Record, slices.Repeat([]result.Call{call(long, long)}, 1000)
	for _, test := range run.Tests {
		for i := range test.Attempts {
			test.Attempts[i].Calls = list
		}
	}
	return run
}
