package classify_test

import (
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
)

type report = classify.Report

var reports = map[result.Kind][]report{
	result.Assertion: {
		{},
		{Message: "assert 'a' in 'connection refused'", Body: "def test():\n>   assert 'a' in reply\nE   assert 'a' in 'connection refused'"},
		{Message: "Failed: DID NOT RAISE <class 'ConnectionError'>"},
		{Message: "Note: the answer lacks a city"},
		{Type: "org.opentest4j.AssertionFailedError", Message: "expected: <Paris> but was: <timed out>"},
		{Type: "AssertionError", Message: "TimeoutError: expected 'a' to be 'b'"},
		{Type: "ERROR", Message: "false == ok"},
		{Body: "Error: expect(received).toContain(expected)\n\nReceived string: \"fetch failed\"\n    at run (/app/a.js:1:2)"},
		{Body: "AssertionError [ERR_ASSERTION]: 'a' == 'b'\n    at run (/app/a.js:1:2)"},
		{Message: "Failed", Body: "=== RUN   TestA\n" + printed("said:\npanic: boom\ngoroutine 1 [running]:") + "--- FAIL: TestA (0.00s)"},
		{Message: "Failed", Body: "=== RUN   TestTimeout\n--- FAIL: TestTimeout (0.00s)"},
		{Type: "failed", Message: "Expected\n    <string>: timed out\nto equal\n    <string>: Paris", Body: "[FAILED] …\nIn [It] at: /app/a_test.go:7 @ noon"},
	},
	result.Connection: {
		{Message: "connection refused"},
		{Error: true, Message: "connection refused"},
		{Message: "openai.APIConnectionError: Connection error."},
		{Body: "TypeError: fetch failed\n    at run (/app/a.js:1:2)"},
		{Message: "Failed: no reply", Body: "E   httpx.ConnectError: no\n\na.py:3: ConnectError\n\nDuring handling of the above exception, another exception occurred:\n\nE   Failed: no reply"},
		{Type: "java.lang.AssertionError", Message: "no reply", Body: "java.lang.AssertionError: no reply\n\tat A.b(A.java:1)\nCaused by: java.net.ConnectException: no"},
		{Message: "Failed", Body: "        a_test.go:7: chat: dial tcp 127.0.0.1:1: connection refused"},
		{Message: strings.TrimSpace(printed(testify("Received unexpected error:\nunexpected EOF")))},
	},
	result.Timeout: {
		{Type: "timedout", Message: "A spec timeout occurred"},
		{Message: "TimeoutError"},
		{Message: "httpx.ReadTimeout"},
		{Message: "Failed: Timeout (>0.3s) from pytest-timeout."},
		{Body: "Error: thrown: \"Exceeded timeout of 5000 ms for a test.\""},
		{Body: "thrown: \"Exceeded timeout of 5000 ms for a test.\nAdd a timeout value to this test to increase the timeout.\""},
		{Body: ": Timeout - Async callback was not invoked within the 1 ms timeout specified by jest.setTimeout."},
	},
	result.Server: {
		{Body: "Error: expect(received).toBe(expected) // Object.is equality\n\nExpected: 200\nReceived: 503\n    at run (/app/a.js:1:2)"},
		{Message: "assert 503 == 200"},
		{Message: `AssertionError('down\nassert 503 == 200') [single exception in ExceptionGroup]`},
	},
	result.Format: {{Message: "json.decoder.JSONDecodeError: Expecting value"}},
	result.Setup: {
		{Error: true, Message: `failed on setup with "AssertionError: no"`},
		{Type: "failed", Message: "no", Body: "[FAILED] no\nIn [BeforeEach] at: /app/a_test.go:7 @ noon"},
	},
	result.Crash: {{Message: "Failed", Body: printed("wrong city") + "panic: boom\n\ngoroutine 7 [running]:\nmain.f()"}},
	result.Build: {{Message: "Failed", Body: "FAIL\texample.com/a [build failed]"}, {Error: true, Message: "collection failure"}},
	result.Unknown: {
		{Error: true, Type: "AssertionError", Message: "no"},
		{Message: "KeyError: 'city'"},
		{Message: "ValueError('x') [single exception in ExceptionGroup]"},
		{Message: "ExceptionGroup: unhandled errors in a TaskGroup (1 sub-exception)"},
		{Message: "[XPASS(strict)] known to fail"},
		{Type: "MaxTurnsExceeded", Message: "gave up"},
		{Message: "app.agent.GaveUp: no"},
		{Message: "StopIteration", Body: "E   StopIteration\n\ntests/test_a.py:9: StopIteration"},
		{Body: "Error: no output\n    at run (/app/a.js:1:2)"},
	},
}

func TestReportedKinds(t *testing.T) {
	for want, list := range reports {
		for _, r := range list {
			if got := ofReport(r); got.Kind != want {
				t.Errorf("%+v\ngot %+v, want %s", r, got, want)
			}
		}
	}
}

func TestLabelledFailuresInReports(t *testing.T) {
	var right, total int
	for _, row := range labelledFailures(t) {
		shapes := []report{{Message: row.Message}, {Type: row.RaisedBy, Message: row.Message, Body: row.Message}}
		if row.Runner == "vitest" {
			shapes[0] = report{Body: row.RaisedBy + ": " + row.Message}
		}
		for _, shape := range shapes {
			total++
			if cause := ofReport(shape); (cause.Kind == result.Assertion) == (row.Label == "assertion") {
				right++
			} else {
				t.Logf("%s is labelled %s: %+v", row.ID, row.Label, cause)
			}
		}
	}
	t.Logf("%d of %d right", right, total)
	if total == 0 || right*10 < total*9 {
		t.Error("under 90% are retried exactly when they are assertions")
	}
}
