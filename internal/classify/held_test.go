package classify_test

import (
	"testing"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
)

func TestValuesOfAFailedCheck(t *testing.T) {
	for _, c := range []struct {
		value            exception
		compared, nearby result.Kind
	}{
		{refusedConnection, result.Connection, result.Connection},
		{raised("RuntimeError", "gave up", refusedConnection), result.Connection, result.Connection},
		{raised("KeyError", "choices"), result.Unknown, result.Assertion},
		{raised("JSONDecodeError", "Expecting value"), result.Format, result.Assertion},
		{check("assert 'Oslo' in 'connection refused'"), result.Assertion, result.Assertion},
		{exception{Status: 502}, result.Server, result.Server},
		{exception{Status: 400}, result.Assertion, result.Assertion},
		{exception{Status: 404}, result.Assertion, result.Assertion},
		{exception{Code: "overloaded_error"}, result.Server, result.Server},
		{exception{Message: `{"type": "overloaded_error"}`}, result.Server, result.Server},
		{exception{Message: "result: Error code: 429 - {}"}, result.RateLimit, result.RateLimit},
		{exception{Message: "the answer lacks a city"}, result.Assertion, result.Assertion},
		{exception{Message: "wrong answer: the request timed out"}, result.Assertion, result.Assertion},
	} {
		compared, nearby := check("assert 1 == 2"), check("assert 1 == 2")
		compared.Compared, nearby.Nearby = []exception{c.value}, []exception{c.value}
		if got := ofRaised([]exception{compared}).Kind; got != c.compared {
			t.Errorf("compared %+v: got %s, want %s", c.value, got, c.compared)
		}
		if got := ofRaised([]exception{nearby}).Kind; got != c.nearby {
			t.Errorf("nearby %+v: got %s, want %s", c.value, got, c.nearby)
		}
	}
}

func TestLoggedExceptions(t *testing.T) {
	busy := raised("RateLimitError", "Please retry after 2 seconds")
	for want, list := range map[result.Kind][]classify.Logged{
		result.Assertion: {
			{Logger: "urllib3.connectionpool", Line: "Retrying (%r) after connection broken by '%r': %s", Error: refusedConnection},
			{Line: "Backing off ask(...) for 0.5s", Error: busy},
			{Logger: "stamina", Line: "stamina.retry_scheduled", Error: busy},
			{Logger: "opentelemetry.sdk.trace.export", Error: refusedConnection},
			{Error: raised("ValidationError", "input_value='connection refused'")},
			{Error: exception{Classes: []string{"HTTPError"}, Status: 404}},
		},
		result.RateLimit: {
			{Line: "failed: Please retry after 2 seconds", Error: busy},
			{Line: "failed after 3 retries", Error: busy},
			{Line: "still failing after retrying", Error: busy},
		},
		result.Unknown: {{Error: exception{Classes: []string{"BadRequestError", "APIError"}, Status: 400}}},
	} {
		for _, logged := range list {
			facts := classify.Facts{Raised: []exception{check("assert 1 == 2")}, Logged: []classify.Logged{logged}}
			if got := explained(facts).Kind; got != want {
				t.Errorf("%+v: got %s, want %s", logged, got, want)
			}
		}
	}
}
