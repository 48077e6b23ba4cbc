package classify_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
)

type exception = classify.Exception

// raised builds an exception of the space-separated classes.
func raised(classes, message string, causes ...exception) exception {
	names := strings.Fields(classes)
	return exception{Classes: names, Message: message, Causes: causes, Assertion: slices.Contains(names, "AssertionError") || classes == "Failed"}
}

func check(message string, causes ...exception) exception {
	return raised("AssertionError", message, causes...)
}

func TestLabelledExceptions(t *testing.T) {
	var right, total int
	for _, row := range labelledFailures(t) {
		if row.Runner == "go" {
			continue
		}
		total++
		cause := ofRaised([]exception{raised(strings.Replace(row.RaisedBy, "assert", "AssertionError", 1), row.Message)})
		if string(cause.Kind) == row.Label || row.Label == "system" && string(cause.Kind) == row.Cause {
			right++
		} else {
			t.Logf("%s is labelled %s, %s: %+v", row.ID, row.Label, row.Cause, cause)
		}
	}
	t.Logf("%d of %d right", right, total)
	if total == 0 || right*10 < total*9 {
		t.Error("under 90% have their label's kind")
	}
}

var refusedConnection = raised("ConnectError NetworkError TransportError HTTPError", "[Errno 111] Connection refused")

var exceptions = map[result.Kind][]exception{
	result.Assertion: {
		check("assert 'firewall' in 'Connection refused: 429 Too Many Requests'"),
		check("The request timed out.\nassert 'Paris' in 'The request timed out.'"),
		check("rate limit exceeded\nassert False\n +  where False = is_polite('rate limit exceeded')"),
		check("see:\n  assert 503 == 200\nassert 1 == 2"),
		check("assert 503 == 200\n +  where 503 = len('a')"),
		check("assert 429 == 200\n +  where 429 = Usage(total_tokens=429).total_tokens"),
		check("assert 429 >= 500"),
		check("assert 503 < 300\n +  where 503 = len([])"),
		check("assert 404 == 200\n +  where 404 = <Response [404]>.status_code"),
		check("assert 200 == 401\n +  where 200 = <Response [200]>.status_code"),
		check("assert '503' == '200'"),
		check("'Paris' not found in 'connection refused'"),
		check("False is not true : connection refused"),
		check("If you see connection refused, the server is down or a firewall dropped the packet."),
		check("expected 'x: expected 503 to be 200' to contain 'y'"),
		check("word count: expected 503 to be 200 // Object.is equality"),
		check("expect(received).toContain(expected)\n\nExpected substring: \"a\"\nReceived string: \"fetch failed\""),
		check("expect(received).toHaveLength(expected)\n\nExpected length: 200\nReceived length: 503"),
		check("expected:<Paris> but was:<connection refused>"),
		{Assertion: true, Message: "expected [ …(503) ] to have a length of 200 but got 503", Expected: "200", Actual: "503"},
		{Assertion: true, Message: "expected 503 to be less than 200", Expected: "200", Actual: "503"},
		{Assertion: true, Message: "expected '503' to be '200'", Expected: "200", Actual: "503"},
		raised("Failed", "DID NOT RAISE <class 'TimeoutError'>"),
		raised("Failed", "bad answer: connection refused"),
		raised("Failed", "not JSON", raised("JSONDecodeError ValueError", "Expecting value: line 1 column 1 (char 0)")),
		check("no city", raised("ValueError", "no city in 'the request timed out'")),
		{Kind: result.Assertion, Message: "connection refused"},
	},
	result.Connection: {
		refusedConnection,
		raised("URLError OSError", "<urlopen error [Errno -2] unknown>"),
		raised("java.net.UnknownHostException", "api.example.com"),
		raised("TypeError", "terminated", exception{Classes: []string{"Error"}, Code: "ECONNRESET"}),
		raised("RuntimeError", "agent stopped", raised("KeyError", "'a'", refusedConnection)),
		raised("JSONDecodeError", "Expecting value", refusedConnection),
		check("assert None", refusedConnection),
		check("call failed: Connection error.\nassert False"),
		check("assert APIConnectionError('Connection error.') is None"),
		check("expect(received).resolves.toBe()\n\nReceived promise rejected instead of resolved\nRejected to value: [TypeError: fetch failed]"),
		raised("Failed", "Error occurred: Connection error."),
		{Kind: result.Setup, Classes: []string{"ConnectionRefusedError"}},
	},
	result.Timeout: {
		raised("APITimeoutError APIConnectionError", "Request timed out."),
		raised("ConnectTimeout ConnectionError", ""),
		raised("URLError OSError", "<urlopen error timed out>"),
		raised("AbortError", "This operation was aborted"),
		raised("TypeError", "fetch failed", raised("HeadersTimeoutError", "Headers Timeout Error")),
		raised("Error", "Test timed out in 5000ms."),
		raised("Failed", "Timeout >1.0s"),
		check("expected 1 to be 2", raised("Error", "Matcher did not succeed in time.")),
	},
	result.RateLimit: {
		{Classes: []string{"HTTPError", "URLError"}, Status: 429},
		{Classes: []string{"ClientError"}, Status: 400, Code: "ThrottlingException"},
		raised("HTTPError URLError", "HTTP Error 429: Too Many Requests"),
		raised("google.api_core.exceptions.ResourceExhausted", ""),
		check("assert 429 in (200, 201)"),
		check("assert 200 == 429\n +  where 429 = <Response [429]>.status_code"),
		check("\x1b[2mexpect(\x1b[22mreceived).toBe(expected)\n\nExpected: \x1b[32m200\x1b[39m\nReceived: 429"),
	},
	result.Quota: {
		{Classes: []string{"RateLimitError"}, Status: 429, Code: "insufficient_quota"},
		{Classes: []string{"BadRequestError"}, Status: 400, Message: "Your credit balance is too low"},
		{Classes: []string{"APIStatusError"}, Status: 402},
	},
	result.Auth: {
		raised("AuthenticationError", ""),
		{Classes: []string{"ClientError"}, Status: 400, Message: "API key not valid."},
		check("assert 401 == <HTTPStatus.OK: 200>"),
	},
	result.Server: {
		{Classes: []string{"APIStatusError"}, Status: 529},
		raised("SyntaxError", `Unexpected token '<', "<html>" is not valid JSON`),
		check("503 != 200"), check("200 != 503 : body"), check("assert 503 == 200"),
		check("assert 503 < 400\n +  where 503 = <Response [503]>.status_code"),
		check("assert False\n +  where False = <Response [502 Bad Gateway]>.is_success"),
		check("chat: expected 500 to deeply equal 200"),
		check("expected:<200> but was:<503>"), check("status ==> expected: <200> but was: <503>"), check("expected [200] but found [503]"),
		check("Status expected:<200 OK> but was:<503 SERVICE_UNAVAILABLE>"),
		check("Expected values to be strictly equal:\n\n503 !== 200\n"),
		{Assertion: true, Message: "chat is up", Expected: "200", Actual: "503"},
	},
	result.Format: {
		raised("ValidationError ValueError", "1 validation error for Reply\n  input_value='rate limit exceeded'"),
		raised("SyntaxError", `Unexpected token 'S', "Sure!" is not valid JSON`),
		raised("com.fasterxml.jackson.core.JsonParseException", "Unrecognized token"),
		raised("RetryError", "gave up", raised("ValidationError", "")),
	},
	result.Setup: {
		raised("ValidationError", "1 validation error for Settings"),
		raised("KeyError", "OPENAI_API_KEY is not set"),
		{Classes: []string{"NotFoundError"}, Status: 404},
		{Kind: result.Setup, Assertion: true, Message: "assert 1 == 2"},
		{Kind: result.Setup, Classes: []string{"JSONDecodeError"}},
	},
	result.Unknown: {
		raised("IndexError", "list index out of range"),
		raised("RetryError", "gave up", check("assert 1 == 2")),
		raised("HTTPError URLError", "HTTP Error 400: Bad Request"),
		raised("Failed", "call broke", exception{Classes: []string{"BadRequestError"}, Status: 400}),
		{Kind: "novel"},
	},
}

func TestExceptionKinds(t *testing.T) {
	for want, list := range exceptions {
		for _, e := range list {
			if got := ofRaised([]exception{e}); got.Kind != want || got.Rule == "" || got.Message == "" {
				t.Errorf("%+v\ngot %+v, want %s", e, got, want)
			}
			if got := ofRaised([]exception{check("assert 1 == 2"), e, check("assert 1 == 2")}); got.Kind != want {
				t.Errorf("among assertions, %+v\ngot %+v, want %s", e, got, want)
			}
		}
	}
}

func TestExceptionMessages(t *testing.T) {
	for want, list := range map[string][]exception{
		"assert 0 > 0":                      {check("AssertionError: assert 0 > 0\n +  where 0 = len('')")},
		"no city (assert 'a' in 'b')":       {check("no city\nassert 'a' in 'b'")},
		"RateLimitError: slow down":         {raised("RateLimitError", "openai.RateLimitError: slow down")},
		"TimeoutError":                      {raised("TimeoutError", "")},
		"no reply, caused by TimeoutError":  {check("no reply", raised("TimeoutError", ""))},
		"the test failed without a message": nil,
	} {
		if got := ofRaised(list).Message; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
