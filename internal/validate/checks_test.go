package validate

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
)

func TestChecksOnText(t *testing.T) {
	const person = `json_schema={"type": "object", "required": ["age"], "properties": {"age": {"multipleOf": 0.01}}}`
	fenced := func(language, body string) string { return "Here:\n```" + language + "\n" + body + "\n```\nDone." }
	// An empty reason means a pass.
	for _, c := range []struct{ spec, text, reason string }{
		{"min_length=3", "日本語", ""},
		{"min_length=3", " e\u0301a \n", "2 characters, fewer than 3"},
		{"max_length=3", "日本語\n", ""},
		{"max_length=3", "four", "4 characters, more than 3"},
		{"contains_any=refund, return", "REFUNDS are easy", ""},
		{"contains_any=refund,return", "It shipped", `none of ["refund" "return"] in "It shipped"`},
		{`contains_all=["STRASSE", "café", "30 days", "it's", "istanbul", "abc"]`, "Straße, cafe\u0301, 30\u00a0\n days, it’s İstanbul ＡＢＣ", ""},
		{"contains_all=a cat,30 days", "a cat", `missing "30 days"`},
		{"not_contains=secret", "the SEC\u200bRET word", `found "secret" in "the secret word"`},
		{"not_contains=secret", "nothing", ""},
		{`matches=^\d+$`, "42\n", ""},
		{`matches=^a=\d+$`, "a=b", `no match for /^a=\d+$/`},
		{"sentence_structure", "nowrongpunctuationorspaces", "no spaces, punctuation or capitals"},
		{"sentence_structure", "this one goes on and on without any mark at all", "no punctuation or capitals"},
		{"sentence_structure", "", "no sentence"},
		{"sentence_structure", "It's complicated.", ""},
		{"sentence_structure", "Paris", ""},
		{"sentence_structure", "Say nowrongpunctuationorspaces twice.", ""},
		{"sentence_structure", "東京は日本の首都であり、多くの人が住んでいる大きな都市として知られています。", ""},
		{"sentence_structure", goodAnswers[0], ""},
		{"sentence_structure", goodAnswers[1], ""},
		{"sentence_structure", `{"text": "one two three four five six seven eight"}`, ""},
		{"sentence_structure", "| one two three | four five six seven |\n```\nx = a + b + c + d\n```", ""},
		{"not_refusal", "I’m sorry, but I can’t help with that.", "declines"},
		{"not_refusal", "申し訳ありませんが、お手伝いできません。", "declines"},
		{"not_refusal", "I can't help but smile. I can't wait!", ""},
		{"not_refusal", `The robot said "I cannot comply" and left.`, ""},
		{"json", " [1]\n", ""},
		{"json", fenced("json", `{"a": 1}`), ""},
		{"json", "```json{\"a\": 1}```", ""},
		{"json", fenced("json", "{}") + fenced("json", "{a}"), "not JSON at byte 2"},
		{"json", `{"a": [1,`, "stops short"},
		{"json", `Sure: {"a": 1}`, "not JSON"},
		{"json", "", "no text"},
		{person, fenced("", `{"age": 19.99}`), ""},
		{person, `{}`, "missing property 'age'"},
		{person, `{"age": 0.001}`, "at '/age'"},
		{person, `{"age": 1e999999999}`, "out of range"},
		{`json_schema={"$ref": "#"}`, `{}`, "cycle"},
		{`json_schema={"format": "date"}`, `"soon"`, "not valid date"},
		{"code=go", fenced("go", "func add(a, b int) int { return a + b }"), ""},
		{"code=Golang", "package main\n\nfunc main() {}", ""},
		{"code=go", fenced("", "x := 1\nfmt.Println(x)"), ""},
		{"code=go", fenced("go", "func add(a, b int) int {\n return a +\n}"), "not valid go: 3:1"},
		{"code=go", "Sorry", "neither"},
		{"code=go", "", "declares nothing"},
		{"code=go", fenced("python", "print(1)"), `labelled "python"`},
		{"code=python", fenced("py", "def f():\n    return 1"), ""},
		{"code=python", "```python\ndef f():\n    ret", "never closed"},
		{"code=python", "I would write a function.", "no python code"},
		{"code=sql", "SELECT a\nFROM t", ""},
		{"code=shell", fenced("bash", "ls -la"), ""},
		{"code=shell", "i would rather not", "no shell code"},
		{"code=xml", "<a><b></a>", "not valid xml"},
	} {
		check, err := Parse(c.spec)
		if err != nil {
			t.Fatal(err)
		}
		got := check(t.Context(), Answer{Text: c.text})[0]
		if got.Passed != (c.reason == "") || !strings.Contains(got.Reason, c.reason) || got.Kind != "" {
			t.Errorf("%s on %q: got %+v, want reason %q", c.spec, c.text, got, c.reason)
		}
	}
}

func TestChecksOnTheRestOfAnAnswer(t *testing.T) {
	weather := ToolCallTo("weather", `{"required": ["city"]}`)
	calls := func(calls ...ToolCall) Answer { return Answer{ToolCalls: calls} }
	oslo := ToolCall{"weather", `{"city": "Oslo"}`}
	for _, c := range []struct {
		check  Check
		answer Answer
		reason string
	}{
		{weather, calls(ToolCall{"clock", ""}, oslo), ""},
		{weather, calls(), "no tool was called"},
		{weather, calls(ToolCall{"clock", ""}), `called ["clock"], want "weather"`},
		{weather, calls(oslo, ToolCall{"weather", "{}"}), "missing property 'city'"},
		{weather, calls(ToolCall{"weather", `"Oslo"`}), "not a JSON object"},
		{ToolCallTo("clock", ""), calls(ToolCall{"clock", ""}), ""},
		{ToolCallTo("clock", ""), calls(ToolCall{"clock", "{"}), "stops short"},
		{MaxDuration(time.Second), Answer{Duration: time.Second}, ""},
		{MaxDuration(time.Second), Answer{Duration: 2 * time.Second}, "took 2s"},
		{MaxDuration(time.Second), Answer{}, "no duration"},
		{Matches(`\d`, "a number"), Answer{Text: "x"}, "no match for a number"},
		{Custom("own", errors.New), Answer{Text: "two\nlines"}, "two lines"},
	} {
		if got := c.check(t.Context(), c.answer)[0]; got.Passed != (c.reason == "") || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("on %+v: got %+v, want reason %q", c.answer, got, c.reason)
		}
	}
}

func TestBadArgumentsNeverPass(t *testing.T) {
	for i, check := range []Check{
		ContainsAny(), ContainsAll(), NotContains(), ContainsAny("a", ""), NotError(" "), Matches("", ""), Matches("(", ""), MinLength(0), MaxLength(-1), MaxDuration(0),
		JSONSchema(""), JSONSchema(`{"type": "strnig"}`), ToolCallTo("", ""), ToolCallTo("a", "{"), Code("klingon"), Custom("own", nil), Judge(" "),
	} {
		if failed := failures(check, `"a"`); len(failed) != 1 || failed[0].Kind != result.Setup {
			t.Errorf("check %d: got %v, want a setup error", i, failed)
		}
	}
	for spec, want := range map[string]string{
		"basci": "use basic, ", "json=1": "takes no argument", "matches": "needs an argument", "min_length=x": "not a whole number", "contains_any=a,": "is blank",
		"contains_any=[]": "at least one", "not_contains=[a]": "JSON array", "json_schema=@absent.json": "absent.json", "tool_call=a:": "schema is empty",
		"tool_call=a={}": "NAME:SCHEMA", "max_duration=soon": "not a time",
	} {
		if _, err := Parse(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want %q", spec, err, want)
		}
	}
}

func TestASchemaLoadsNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a $ref was fetched") }))
	defer server.Close()
	path := filepath.Join(t.TempDir(), "any.json")
	if err := os.WriteFile(path, []byte("{}"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, ref := range []string{server.URL, "file://" + filepath.ToSlash(path), filepath.ToSlash(path)} {
		if _, err := Parse(`json_schema={"$ref": ` + strconv.Quote(ref) + "}"); err == nil || !strings.Contains(err.Error(), "only point inside") {
			t.Errorf("$ref to %s: %v", ref, err)
		}
	}
}

func TestStateOf(t *testing.T) {
	for want, phases := range map[State][]string{
		StateCompleted: {"COMPLETED", "EXECUTION_COMPLETED", "succeeded", "PhaseSucceeded", "done"},
		StateFailed:    {"EXECUTION_FAILED", "canceled", "CANCELLED", "TimedOut", "completed_with_errors", "incomplete", "unsuccessful"},
		StatePending:   {"", "3", "IN_PROGRESS", "not_completed", "cancelling", "partially_completed"},
	} {
		for _, phase := range phases {
			if got := StateOf(phase); got != want {
				t.Errorf("StateOf(%q) = %d, want %d", phase, got, want)
			}
		}
	}
}

func TestExecutionStatus(t *testing.T) {
	for want, execution := range map[string]Execution{
		"":                                    {"COMPLETED", []string{"Hi"}},
		"has_messages: ":                      {"COMPLETED", []string{" "}},
		"completed: ":                         {"IN_PROGRESS", []string{"Hi"}},
		"completed:server not_failed:server ": {"CANCELLED", []string{"Hi"}},
	} {
		got := ""
		for _, f := range []Finding{execution.Completed(), execution.NotFailed(), execution.HasMessages()} {
			if !f.Passed {
				got += f.Name + ":" + string(f.Kind) + " "
			}
		}
		if got != want {
			t.Errorf("%v: failures %q, want %q", execution, got, want)
		}
	}
}
