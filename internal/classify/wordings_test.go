package classify_test

import (
	"testing"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
)

// failures are written in the manner of real suites and SDKs, and model-labelled.
var failures = map[result.Kind][]string{
	result.Assertion: {
		`answer = connection refused, want Paris`,
		`got "429 Too Many Requests", want a haiku`,
		`expected the answer to mention rate limit exceeded`,
		`response does not explain why the request timed out`,
		`unexpected response: The request timed out because of a firewall`,
		`wrong answer: dial tcp means that the client opens a socket`,
		"bad summary\ncontext deadline exceeded",
		`model said: panic: runtime error`,
		`expected 200 words, got 503`,
		`total = 500, want 200`,
		`expected status 429, got 200`,
		`status = 404, want 200`,
		`expected timeout error, got nil`,
		`Chat() error = <nil>, wantErr true`,
		`missing [connection refused] from the advice`,
		`missing 'connection refused' from the advice`,
		`failed to find Paris in response: the server is overloaded`,
		`output: unexpected error: disk full`,
		`expected a poem, got: HTTP 503 means service unavailable`,
		`expected a tool call, got A status 503 is temporary`,
		`model did not return a tool call`,
		`the story did not start with a title`,
		`judge: the reply says that the API key is missing`,
		`response is not valid JSON: "Sure!"`,
		`similarity 0.429 is below 0.500`,
		`tool call has no key named city`,
		`FAIL: 0 out of 1 expectation(s) were met.`,
		testify(`"context deadline exceeded" does not contain "Paris"`),
		testify(`[]string{"429 Too Many Requests"} does not contain "x"`),
		testify("Should be empty, but was connection refused"),
		testify("Not equal: \nexpected: 250\nactual  : 500"),
		testify("Not equal: \nexpected: \"200\"\nactual  : \"503\""),
		testify(`Expected nil, but got: &chat.Refusal{Text:"timed out"}`),
		testify("An error is expected but got nil."),
		testify("Target error should be in err chain:\nexpected: \"context deadline exceeded\"\nin chain: "),
		testify("Should be empty, but was x\n\tError:      \tReceived unexpected error:\nEOF"),
		"\nExpected\n    <string>: Unexpected error:\n    Timed out after 1.0s.\nto contain substring\n    <string>: Paris",
	},
	result.Connection: {
		`Post "http://localhost:1/v1": dial tcp [::1]:1: connect: connection refused`,
		`failed to get response: read tcp 127.0.0.1:2->127.0.0.1:1: connection reset by peer`,
		`reading body: unexpected EOF`,
		`EOF`,
		`expected no error, got Post "http://x": EOF`,
		`Chat() error = lookup api.test: no such host, wantErr false`,
		"request failed:\ndial tcp: connection refused",
		`chat completion: tls: failed to verify certificate`,
		`generate failed: "connection refused"`,
		testify(`Expected nil, but got: &url.Error{Op:"Post", URL:"http://x", Err:(*net.OpError)(0xc0)}`),
		"\nExpected success, but got an error:\n    <*fmt.wrapError | 0xc0>: \n    chat: connection refused\n    {}",
	},
	result.Timeout: {
		`context deadline exceeded`,
		`got error: context canceled`,
		`timeout waiting for the first token`,
		`timed out waiting for response`,
		`stream stalled. Response so far: The`,
		`the agent did not finish within 2m0s`,
		`rpc error: code = DeadlineExceeded desc = late`,
		testify("timed out waiting for the agent"),
		testify("Condition never satisfied"),
		testify("Target error should be in err chain:\nexpected: \"refusal\"\nin chain: \"context deadline exceeded\""),
		"\nTimed out after 1.001s.\nExpected\n    <bool>: false\nto be true",
	},
	result.RateLimit: {
		`error, status code: 429, status: 429 Too Many Requests, message: slow down`,
		`API returned unexpected status code: 429: slow down`,
		`Error 429, Message: Try later, Status: RESOURCE_EXHAUSTED, Details: []`,
		`operation error Bedrock Runtime: Converse, https response error StatusCode: 429, RequestID: 1, ThrottlingException: wait`,
		`expected status 200, got 429`,
		`got 429 Too Many Requests`,
		"\nExpected\n    <int>: 429\nto equal\n    <int>: 200",
	},
	result.Quota: {
		`chat: POST "https://api.test/v1": 429 Too Many Requests {"code":"insufficient_quota"}`,
		`status 400: {"error":"x"}: insufficient credits`,
	},
	result.Auth: {
		`POST "https://api.test/v1/messages": 401 Unauthorized {"type":"authentication_error"}`,
		`Error 400, Message: API key not valid., Status: INVALID_ARGUMENT`,
		`got 403, want 200`,
		`rpc error: code = Unauthenticated desc = who`,
	},
	result.Server: {
		`status = 503, want 200`,
		`want 200, got 502`,
		`resp.StatusCode = 500; want 200`,
		`unexpected status code: 502, body: oops`,
		`got status 500`,
		`expected status OK, got 503`,
		`GET /chat = 503, want 200`,
		`500 Internal Server Error: llama runner process has terminated`,
		`received error while streaming: {"type":"overloaded_error"}`,
		`decode response: invalid character '<' looking for beginning of value`,
		testify("Not equal: \nexpected: \"200 OK\"\nactual  : \"502 Bad Gateway\""),
	},
	result.Setup: {
		`chat completion: status 404 Not Found: {"error": {"message": "no such route"}}`,
		`OPENAI_API_KEY is not set`,
		`ANTHROPIC_API_KEY must be set`,
		`missing the OpenAI API key, set it in the environment`,
		`model "tiny:1b" not found, try pulling it first`,
		`failed to download weights`,
		`ollama is not running`,
		`open testdata/prompt.txt: no such file or directory`,
	},
	result.Format: {
		`failed to parse response: invalid character 'S' looking for beginning of value`,
		`answer is not JSON: unexpected end of JSON input`,
		testify("Received unexpected error:\nstrconv.Atoi: parsing \"connection refused\": invalid syntax"),
		testify("Input ('Sure') needs to be valid json.\nJSON parsing error: 'invalid character'"),
	},
	result.Unknown: {
		`unexpected error: boom`,
		`expected no error, got boom`,
		`POST "https://api.test/v1": 400 Bad Request {"message":"bad schema"}`,
		`agent: exit status 2`,
		testify("Received unexpected error:\nboom"),
		testify(`Expected nil, but got: &errors.errorString{s:"boom"}`),
	},
	result.Crash: {
		"test panicked: nil map\ngoroutine 7 [running]:",
		testify("func (assert.PanicTestFunc)(0x1) should not panic\n\tPanic value:\tboom"),
	},
}

func TestKinds(t *testing.T) {
	for want, messages := range failures {
		for _, message := range messages {
			if got := ofGo(collect(printed(message))); got.Kind != want {
				t.Errorf("%q is %s by rule %s, want %s", message, got.Kind, got.Rule, want)
			}
		}
	}
}

func TestErrorTextOfOtherLanguages(t *testing.T) {
	for message, want := range map[string]result.Kind{
		"openai.InternalServerError: Error code: 503 - {}": result.Server,
		"httpx.ReadTimeout":                               result.Timeout,
		"openai.APIConnectionError: Connection error.":    result.Connection,
		"connect ECONNREFUSED 127.0.0.1:11434":            result.Connection,
		"Request failed with status code 401":             result.Auth,
		"JSONDecodeError: Expecting value: line 1":        result.Format,
		`Unexpected token 'S', "Sure" is not valid JSON`:  result.Format,
		"ModuleNotFoundError: No module named 'langfuse'": result.Setup,
		"IndexError: list index out of range":             "",
		"the prompt has 503 tokens":                       "",
	} {
		if got, ok := classify.ErrorText(message); got != want || ok != (want != "") {
			t.Errorf("ErrorText(%q) = %q, %t; want %q", message, got, ok, want)
		}
	}
}
