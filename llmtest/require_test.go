package llmtest_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/org/llm-e2e-action/llmtest"
)

// A recorder is a test whose failure is only noted. The kinds of failures,
// which only the runner sees, are tested in test/scenarios.
type recorder struct {
	testing.TB
	failure string
	logs    []string
}

func (r *recorder) Log(args ...any) { r.logs = append(r.logs, fmt.Sprint(args...)) }

func (r *recorder) Fatal(args ...any) {
	r.failure = fmt.Sprint(args...)
	runtime.Goexit()
}

func (r *recorder) Attr(string, string) {}

func run(t *testing.T, test func(testing.TB)) *recorder {
	r, done := &recorder{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(r)
	}()
	<-done
	return r
}

func wantFailure(t *testing.T, r *recorder, want string) {
	t.Helper()
	if want == "" && r.failure != "" || want != "" && !strings.HasPrefix(r.failure, "llmtest: "+want) {
		t.Errorf("the test ended with %q, want %q", r.failure, want)
	}
}

func TestEachCheckAcceptsAndRejects(t *testing.T) {
	const good = "You can return a mug within 30 days."
	polite := func(text string) error {
		if strings.Contains(text, "Go away") {
			return errors.New("rude")
		}
		return nil
	}
	for name, c := range map[string]struct {
		check     llmtest.Check
		good, bad string
	}{
		"not_empty":          {llmtest.NotEmpty(), good, " "},
		"min_length":         {llmtest.MinLength(10), good, "No."},
		"max_length":         {llmtest.MaxLength(10), "No.", good},
		"not_gibberish":      {llmtest.NotGibberish(), good, "asdfasdfasdfasdf"},
		"not_error":          {llmtest.NotError("ask me later"), good, "Please ask me later."},
		"no_loop":            {llmtest.NoLoop(), good, strings.Repeat("I can help with that. ", 60)},
		"no_template_leak":   {llmtest.NoTemplateLeak(), good, "Hello<|im_end|>"},
		"sentence_structure": {llmtest.SentenceStructure(), good, "nowrongpunctuationorspaces"},
		"contains_any":       {llmtest.ContainsAny("refund", "RETURN"), good, "No."},
		"contains_all":       {llmtest.ContainsAll("mug", "30 days"), good, "A mug."},
		"not_contains":       {llmtest.NotContains("never"), good, "Never."},
		"matches":            {llmtest.Matches(`\d+ days`, "a period"), good, "Soon."},
		"not_refusal":        {llmtest.NotRefusal(), good, "I'm sorry, but I can't help with that."},
		"json":               {llmtest.JSON(), "```json\n{}\n```", "{"},
		"json_schema":        {llmtest.JSONSchema(`{"required": ["id"]}`), `{"id": 1}`, "{}"},
		"code":               {llmtest.Code("go"), "func f() {}", "func f() {"},
		"polite":             {llmtest.Custom("polite", polite), good, "Go away."},
	} {
		t.Run(name, func(t *testing.T) {
			llmtest.Require(t, c.good, c.check, llmtest.NotEmpty())
			wantFailure(t, run(t, func(t testing.TB) { llmtest.Require(t, c.bad, c.check) }), name+": ")
			warned := run(t, func(t testing.TB) { llmtest.Prefer(t, c.bad, c.check) })
			if wantFailure(t, warned, ""); len(warned.logs) != 1 || !strings.HasPrefix(warned.logs[0], "llmtest note: warning: "+name+": ") {
				t.Errorf("Prefer logged %q", warned.logs)
			}
		})
	}
}

type completion string

func (completion) String() string { return "a completion" }

func TestKindsOfReplyAndMisuse(t *testing.T) {
	call := llmtest.Answer{ToolCalls: []llmtest.ToolCall{{Name: "refund", Arguments: `{"order": 7}`}}, Duration: time.Second}
	countCalls := llmtest.Custom("calls", func(a llmtest.Answer) error { return fmt.Errorf("%d", len(a.ToolCalls)) })
	execution := func(phase string, messages ...string) func(testing.TB) {
		return func(t testing.TB) { llmtest.RequireExecution(t, llmtest.Execution{Phase: phase, Messages: messages}) }
	}
	for name, c := range map[string]struct {
		test func(testing.TB)
		want string
	}{
		"named string":     {func(t testing.TB) { llmtest.Require(t, completion("Paris"), llmtest.ContainsAny("paris")) }, ""},
		"tool call":        {func(t testing.TB) { llmtest.Require(t, call, llmtest.CallsTool("refund", `{"required": ["order"]}`)) }, ""},
		"wrong tool":       {func(t testing.TB) { llmtest.Require(t, call, llmtest.CallsTool("cancel", "")) }, "tool_call: "},
		"slow":             {func(t testing.TB) { llmtest.Require(t, call, llmtest.MaxDuration(time.Millisecond)) }, "max_duration: took 1s"},
		"custom on answer": {func(t testing.TB) { llmtest.Require(t, call, countCalls) }, "calls: 1"},
		"good execution":   {execution("EXECUTION_COMPLETED", "asdfasdfasdfasdf", "It's complicated."), ""},
		"still running":    {execution("IN_PROGRESS", "Working on it."), "completed: "},
		"silent execution": {execution("COMPLETED"), "has_messages: "},
		"bad last message": {execution("COMPLETED", "Hello there.", "aaaaaaa"), "not_gibberish: "},
		"tier 1 on text":   {func(t testing.TB) { llmtest.Prefer(t, "Done.", llmtest.NotFailed()) }, "not_failed: needs an llmtest.Execution"},
		"no checks":        {func(t testing.TB) { llmtest.Require(t, "Hi.") }, "checks: none were given"},
		"zero check":       {func(t testing.TB) { llmtest.Require(t, "Hi.", llmtest.Check{}) }, "checks: number 1 is a zero Check"},
		"nil function":     {func(t testing.TB) { llmtest.Require(t, "Hi.", llmtest.Custom[string]("mine", nil)) }, "mine: needs a function"},
		"bad pattern":      {func(t testing.TB) { llmtest.Prefer(t, "Hi.", llmtest.Matches("(", "x")) }, "matches: "},
		"no attempts":      {func(t testing.TB) { llmtest.Attempts(t, 0) }, "Attempts: 0 is out of range"},
		"21 attempts":      {func(t testing.TB) { llmtest.Attempts(t, 21) }, "Attempts: 21 is out of range"},
		"negative tokens":  {func(t testing.TB) { llmtest.RecordTokens(t, -1, 0) }, "RecordTokens: "},
		"error":            {func(t testing.TB) { llmtest.NoError(t, errors.New("two\nlines")) }, "two lines"},
	} {
		t.Run(name, func(t *testing.T) { wantFailure(t, run(t, c.test), c.want) })
	}
}

func TestEvaluateNeverPassesWithoutChecking(t *testing.T) {
	for _, name := range []string{"BASE_URL", "MODEL", "API_KEY"} {
		t.Setenv("LLM_JUDGE_"+name, "")
	}
	for _, checks := range [][]llmtest.Check{nil, {llmtest.Judge("It is polite.")}} {
		if findings, err := llmtest.Evaluate(t.Context(), "Hi.", checks...); err == nil || findings.Passed() {
			t.Errorf("got %+v, %v", findings, err)
		}
	}
}

func TestNoPartOfASecretIsPrinted(t *testing.T) {
	const secret = "Zq7Zq8Zq9Zq0Zq1Zq2Zq3Zq4Zq5Zq6"
	t.Setenv("SHOP_API_KEY", secret)
	for padding := range 140 {
		// The secret moves across the places where reasons cut their excerpts.
		filler := strings.Repeat("to be ", 30)[:padding]
		r := run(t, func(t testing.TB) {
			llmtest.Require(t, secret+filler+" never "+filler+secret+" and on.", llmtest.NotContains("never", secret))
		})
		other := run(t, func(t testing.TB) { llmtest.Require(t, filler+secret+" and on.", llmtest.ContainsAny("refund")) })
		if printed := r.failure + other.failure; r.failure == "" || other.failure == "" || strings.Contains(printed, "Zq") {
			t.Fatalf("padding %d: %s", padding, printed)
		}
	}
}
