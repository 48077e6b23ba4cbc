package classify_test

import (
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
)

var someCalls = map[rune]result.Call{
	'o': {Status: 200},
	'l': {Status: 200, Endpoint: "GET a.test/v1/models"},
	'4': {Status: 400},
	'5': {Status: 503, Fault: result.Server, Error: "the provider answered 503"},
	'k': {Status: 401, Fault: result.Auth},
	'h': {Status: 429, Fault: result.RateLimit, Healed: true},
	's': {Status: 503, Fault: result.Server, Shared: true, Among: 2},
}

func weighed(kind result.Kind, calls string, patterns classify.Patterns) result.Attempt {
	attempt := result.Attempt{Outcome: result.OutcomePassed}
	if kind != "" {
		attempt = result.Attempt{Outcome: kind.Outcome(), Kind: kind, Message: "wrong tone"}
	}
	for _, letter := range calls {
		attempt.Calls = append(attempt.Calls, someCalls[letter])
	}
	classify.WeighCalls(&attempt, patterns, []result.Kind{result.Assertion})
	return attempt
}

func TestWhatCallsDoToAnAttempt(t *testing.T) {
	for _, c := range []struct {
		kind  result.Kind
		calls string
		want  result.Kind
	}{
		{result.Assertion, "o", result.Assertion}, {result.Assertion, "ho4", result.Assertion},
		{result.Assertion, "5o", result.Server}, {result.Assertion, "s", result.Server}, {result.Assertion, "5k", result.Auth},
		{"", "5", result.Server}, {"", "l5", result.Server}, {"", "5o", ""}, {"", "s", ""}, {"", "4", ""},
		{result.Format, "5", result.Server}, {result.Unknown, "5", result.Server},
		{result.Timeout, "o", result.Timeout}, {result.Timeout, "5", result.Timeout}, {result.Crash, "k", result.Crash},
	} {
		if got := weighed(c.kind, c.calls, classify.Patterns{}); got.Kind != c.want {
			t.Errorf("%q with the calls %s: got %+v, want %q", c.kind, c.calls, got, c.want)
		}
	}
}

func TestOnlyAPatternOnTheFaultItselfExcusesIt(t *testing.T) {
	for pattern, want := range map[string]result.Kind{"wrong tone": result.Server, "answered 503": result.Assertion} {
		patterns := classify.Patterns{Assertion: []*regexp.Regexp{regexp.MustCompile(pattern)}}
		if got := weighed(result.Assertion, "5", patterns); got.Kind != want {
			t.Errorf("%s: got %+v", pattern, got)
		}
	}
}

func TestCallsNeverMakeAnAttemptGreener(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	kinds := append([]result.Kind{"", result.Auth, result.Setup, result.Crash}, result.RetryableKinds...)
	for range 5000 {
		kind, calls := kinds[random.IntN(len(kinds))], ""
		for range random.IntN(5) {
			calls += string("ol45khs"[random.IntN(7)])
		}
		if got := weighed(kind, calls, classify.Patterns{}); kind.Outranks(got.Kind) || got.Broke() != (got.Kind != "") {
			t.Fatalf("%q with the calls %s became %+v", kind, calls, got)
		}
	}
}
