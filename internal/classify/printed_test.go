package classify_test

import (
	"testing"

	"github.com/org/llm-e2e-action/internal/result"
)

var printedChecks = map[result.Kind][]string{
	result.Assertion: {
		`assert 'a' in "{'error': 'Connection error.'}"`,
		"assert 'a' in 'try: raise ConnectionError(1)'",
		"assert 'x' == 'y'\n  - y\n  + f(ConnectionError(1))",
		"assert Run(error=None, text='Request timed out.') == 1",
		"assert not ['no city']",
		"the answer was: Connection error.\nassert False\n +  where False = Run().ok",
		"It wrongly puts this down to a connection error.\nassert False\n +  where False = Verdict().passed",
		"should not be rate limited\nassert 'failed' == 'completed'",
		"Request timed out.\nassert 'Bergen' == 'Oslo'",
		"POST /chat returned 404: {}",
		"GET /items returned 500 rows",
		"expected 502 to be less than 400",
		"expected '[Error: fetch failed]' to be 'Oslo'",
		"expect(received).toBe(expected)\n\nExpected: \"a\"\nReceived: \"[Error: fetch failed]\"",
		"Error: expected body 'Bergen' to match /Oslo/",
		`Error: expected 200 "OK", got 400 "Bad Request"`,
	},
	result.Connection: {
		"assert not [ConnectionRefusedError(111, 'Connection refused')]",
		"assert 1 == 0\n +  where 1 = len([APIConnectionError('Connection error.')])",
		"Lists differ: [ConnectError('no')] != []",
		"Metrics: Tone (score: None, error: Connection error., reason: None) failed.",
		"Traceback:\n  ...\n  openai.APIConnectionError: Connection error.\nassert 1 == 0\n +  where 1 = Done().returncode",
		"expect(received).toHaveLength(expected)\n\nExpected length: 0\nReceived array:  [[TypeError: fetch failed]]",
		"connect ECONNREFUSED 127.0.0.1:1: expected 1 to be +0 // Object.is equality",
	},
	result.Server: {
		"assert False\n +  where False = Run(ok=False, error='Error code: 503 - busy').ok",
		"run failed: Error code: 503 - {}\nassert False\n +  where False = Run().ok",
		"False is not true : Error code: 500 - {}",
		"'failed' != 'completed'\n- failed\n+ completed\n : 503 Service Unavailable",
		"POST /chat returned 502: {}",
		"expect(received).toMatchObject(expected)\n\n  Object {\n-   \"status\": 200,\n+   \"status\": 502,\n  }",
		"expect(received).toEqual(expected)\n\n  Object {\n-   \"error\": null,\n+   \"error\": \"502 Bad Gateway\",\n  }",
		"expect(received).toHaveProperty(path, value)\n\nExpected path: \"status\"\n\nExpected value: 200\nReceived value: 502",
		`Error: expected 200 "OK", got 503 "Service Unavailable"`,
	},
	result.RateLimit: {
		"failed: {'ok': False, 'message': 'litellm.RateLimitError: slow'}\nassert False is True",
		"phase=failed why=Rate limit reached for tiny\nassert <Phase.FAILED: 3> == <Phase.DONE: 2>",
		"status 429 ==> expected: <COMPLETED> but was: <FAILED>",
	},
}

func TestErrorsThatACheckPrinted(t *testing.T) {
	for want, messages := range printedChecks {
		for _, message := range messages {
			if got := ofReport(report{Message: message}); got.Kind != want {
				t.Errorf("%s\ngot %s by %s, want %s", message, got.Kind, got.Rule, want)
			}
		}
	}
}
