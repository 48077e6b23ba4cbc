package classify

import (
	"testing"

	"github.com/org/llm-e2e-action/internal/result"
)

func TestPastedErrors(t *testing.T) {
	for value, want := range map[string]result.Kind{
		"Request timed out.":       result.Timeout,
		"⚠️ Connection error.":     result.Connection,
		"no grade (503 Try later)": result.Server,
		`Sorry: Error code: 429 - {'error': {'message': 'If you wait, it usually works'}}`:    result.RateLimit,
		`could not plan: upstream returned 400: {"error":{"message":"no such model"}}`:        result.Unknown,
		`fallback used: Post "http://127.0.0.1:1/v1": dial tcp: connection refused`:           result.Connection,
		"search is off: SEARCH_INDEX must be set":                                             result.Setup,
		`{State:failed Detail:chat: model "tiny" not found, try pulling it first}`:            result.Setup,
		"rows: [{billing <nil>} { llama: llama runner process has terminated: killed}]":       result.Server,
		`[step 1] track() -> Tool raised ConnectionError: no route`:                           result.Connection,
		"Search failed: too many requests, slow down":                                         result.RateLimit,
		"Not signed in. Set SHOP_TOKEN first.":                                                result.Setup,
		"bot: SHOP_API_KEY environment variable is not set":                                   result.Setup,
		"[gateway] Upstream returned an empty response.":                                      result.Server,
		"2026/01/02 10:00:00 router: using the default, as the model is currently overloaded": result.Server,
		`{Kind:aborted Text:sorry, too many requests}`:                                        result.RateLimit,
		`{"detail":"Incorrect API key provided: x. You can find it in your account."}`:        result.Auth,
		"fell back (ThrottlingException: please wait before trying again.)":                   result.RateLimit,
		`aborted "error, Overloaded"`:                                                         result.Server,
		"shop: no credentials found; export SHOP_KEY or run `shop login`":                     result.Setup,
		"shop: no key for the model. Log in, or export SHOP_KEY.":                             result.Setup,
		"2026/01/02 10:00:00 read: unexpected EOF (going on)":                                 result.Connection,
		`step 2: err="502 Bad Gateway"`:                                                       result.Server,
		"chat failed: 503 Service Unavailable and no fallback is set":                         result.Server,
		`step 2: err="429 Too Many Requests because the pool is full"`:                        result.RateLimit,
		"KeyError: 'SEARCH_TOKEN'":                                                            result.Setup,

		"503 Service Unavailable means that the server is busy.":                     result.Assertion,
		"If you see: Error code: 429 - {}, wait a minute.":                           result.Assertion,
		"Catch `APIConnectionError: Connection error.` and retry":                    result.Assertion,
		`Reply{Text:"If you see this, wait. Error: 503 Try later"}`:                  result.Assertion,
		"Grading failed: the answer never says why the request timed out":            result.Assertion,
		"No coupon SAVE_10 exists for this order.":                                   result.Assertion,
		"2026/01/02 10:00:00 answer: the connection was refused, and then timed out": result.Assertion,
		"2026/01/02 10:00:00 client ready, request timeout=30s":                      result.Assertion,
		"The hall seats: 500 people":                                                 result.Assertion,
		"Your request timed out, so we cancelled the order.":                         result.Assertion,
		"ValueError: the list is empty":                                              result.Assertion,
		`map{"query":"status:500", "minutes":60}`:                                    result.Assertion,
		"The shop returned 503 Service Unavailable and the order was lost.":          result.Assertion,
		"A tenth failed with 504 Gateway Timeout or a reset. We have rolled back.":   result.Assertion,
		"In the test's own file: 502 Bad Gateway":                                    result.Assertion,
	} {
		text := []Exception{{Message: value, IsText: true}}
		for place, facts := range map[string]Facts{
			"compared": {Raised: []Exception{{Assertion: true, Message: "assert 0 > 1", Compared: text}}},
			"printed":  {Go: &GoFailure{Entries: []Entry{{Text: "score = 0, want 1", Level: LevelError}}}, Printed: value},
		} {
			facts.ReadSource = func(string) string { return `ask("Explain 502 Bad Gateway", "status:500", "Overloaded")` }
			var attempt result.Attempt
			if facts.Explain(&attempt, Patterns{}, nil); attempt.Kind != want {
				t.Errorf("%s %q is %s, want %s", place, value, attempt.Kind, want)
			}
		}
	}
}

func TestAnErrorInAnyLineOfAFailure(t *testing.T) {
	for message, want := range map[string]result.Kind{
		"wrong time\n got: Sorry: Connection error.\nwant: 17:00":              result.Connection,
		"no version in {\n \"tool\": \"failed: 502 Bad Gateway\"\n}":           result.Server,
		"mismatch\n got: {Status:503 Text:down}\nwant: {Status:504 Text:late}": result.Assertion,
		"no fix in\nIf you see this:\nError code: 429 - {}\nwait a minute":     result.Assertion,
	} {
		facts := Facts{Go: &GoFailure{Entries: []Entry{{Text: message, Level: LevelError}}}}
		facts.ReadSource = func(string) string { return "package p" }
		var attempt result.Attempt
		if facts.Explain(&attempt, Patterns{}, nil); attempt.Kind != want {
			t.Errorf("%q is %s, want %s", message, attempt.Kind, want)
		}
	}
}

func TestAJudgesReasonIsNoError(t *testing.T) {
	for message, want := range map[string]result.Kind{
		"score 0.4 is under 0.8: it leaves out that the 502 Bad Gateway came first":      result.Assertion,
		"Tone (score: 0.2, error: None) failed: The lookup timed out, yet it cheers":     result.Assertion,
		"Tone (score: 0.9, error: None), Facts (score: None, error: Request timed out.)": result.Timeout,
		"rated 2/5: it leaves out that the request timed out":                            result.Assertion,
		"score=2, want 4: it leaves out that the request timed out":                      result.Assertion,
		"could not grade 3 replies, as the request timed out":                            result.Timeout,
		"scored 12 cases, then rate limit exceeded":                                      result.RateLimit,
		"score 0.00 is under 0.8: request timed out":                                     result.Timeout,
		"score 0.5 is under 0.8: dial tcp 127.0.0.1:1: connection refused":               result.Connection,
	} {
		for _, facts := range []Facts{
			{Go: &GoFailure{Entries: []Entry{{Text: message, Level: LevelError}}}},
			{Raised: []Exception{{Classes: []string{"AssertionError"}, Assertion: true, Message: message}}},
		} {
			facts.ReadSource = func(string) string { return "the test" }
			var attempt result.Attempt
			if facts.Explain(&attempt, Patterns{}, nil); attempt.Kind != want {
				t.Errorf("%q is %s, want %s", message, attempt.Kind, want)
			}
		}
	}
}

func TestAPrintedErrorThatWasRetriedDoesNotCount(t *testing.T) {
	facts := Facts{Raised: []Exception{{Assertion: true, Message: "assert 0 > 1"}}, Printed: "failed: Connection error.\nretrying in 1s\n"}
	var attempt result.Attempt
	if facts.Explain(&attempt, Patterns{}, nil); attempt.Kind != result.Assertion {
		t.Errorf("got %+v", attempt)
	}
}
