package calls_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/calls"
	"github.com/org/llm-e2e-action/internal/calls/prices"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/testutil/provider"
)

func TestFaultsInEveryFormat(t *testing.T) {
	model := provider.New("ok")
	model.Gzip = true
	j := start(t, record, model)
	for _, path := range []string{"/v1/chat/completions", "/v1/responses", "/v1/messages", "/v1beta/models/tiny:generateContent", "/api/chat"} {
		for reply, want := range map[string]result.Kind{
			"ok": "", "length": "", "tool": "", "empty": "", "400": "", "404": "",
			"401": result.Auth, "402": result.Quota, "429": result.RateLimit, "503": result.Server,
			"cut": result.Connection, "short": result.Connection, "error": result.Server,
		} {
			for _, stream := range []bool{false, true} {
				address := hosted + path
				if stream {
					address = strings.Replace(address, ":generate", ":streamGenerate", 1)
				}
				model.SetScript(reply)
				made := j.attempt("a", func() { j.post(address, question("Capital?", stream)) })
				if len(made) != 1 || made[0].Fault != want || reply == "ok" && made[0].Answer != "Paris is the capital." {
					t.Errorf("%s to %s, streamed %t: got %+v, want the fault %q", reply, path, stream, made, want)
				}
			}
		}
	}
}

func TestAKeyThatIsNotTheJobsMayBeRefused(t *testing.T) {
	j := start(t, observe, provider.New("401"), "INVALID_API_KEY=not-a-real-key")
	made := j.attempt("a", func() { j.post(chat, question("Hello", false), "Authorization", "Bearer not-a-real-key") })
	if made[0].Fault != "" || made[0].Status != http.StatusUnauthorized {
		t.Errorf("got %+v", made)
	}
}

func TestOnlyTheSameRequestInTheSameAttemptHeals(t *testing.T) {
	model := provider.New("ok")
	j := start(t, observe, model)
	for prompts, want := range map[string]bool{"a a": true, "a b": false, "a b a": true, "a": false} {
		model.SetScript("429,ok")
		made := j.attempt("first", func() {
			for prompt := range strings.FieldsSeq(prompts) {
				j.post(chat, question(prompt, false))
			}
		})
		if j.attempt("second", func() { j.post(chat, question("a", false)) }); made[0].Healed != want {
			t.Errorf("%s: healed is %t", prompts, made[0].Healed)
		}
	}
}

func TestAParallelTestsOwnRequestHealsNothing(t *testing.T) {
	for retryCount, want := range map[string]bool{"0": false, "1": true} {
		j := start(t, observe, provider.New("503,ok"))
		j.begin("other")
		made := j.attempt("a", func() {
			j.post(chat, question("Hello", false), "X-Stainless-Retry-Count", "0")
			j.post(chat, question("Hello", false), "X-Stainless-Retry-Count", retryCount)
		})
		if made[0].Healed != want || made[0].Among != 2 {
			t.Errorf("with the retry count %s: %+v", retryCount, made[0])
		}
	}
}

func TestCallsGoToTheAttemptsOfTheirOwnProcess(t *testing.T) {
	model := httptest.NewServer(provider.New("ok"))
	defer model.Close()
	command := start(t, record, provider.New("ok"), "OPENAI_BASE_URL="+model.URL+"/v1")
	one, two := command.child(), command.child()
	ask := func(j *job, prompt string) {
		j.post(chat, question(prompt, false))
		j.post(j.env.Get("OPENAI_BASE_URL")+"/chat/completions", question(prompt, false))
	}
	ask(one, "set-up")
	one.begin("a")
	two.begin("b")
	ask(one, "a")
	ask(two, "b")
	ask(command, "server")
	summary := func(made []result.Call) (words string) {
		for _, call := range made {
			words += fmt.Sprintf("%s:%d ", call.Prompt, call.Among)
		}
		return words
	}
	got := summary(one.end("a")) + "| " + summary(two.end("b"))
	run, _ := command.finish()
	if got += "| " + summary(run.Calls); got != "a:0 a:0 server:2 server:2 | b:0 b:0 server:2 server:2 | set-up:0 set-up:0 server:2 server:2 " {
		t.Error(got)
	}
}

func TestAClientThatHangsUpIsNoFault(t *testing.T) {
	j := start(t, record, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "data: {\"choices\": [{\"delta\": {\"content\": \"Par\"}}]}\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	made := j.attempt("a", func() {
		response, err := j.usualClient().Post(chat, "application/json", strings.NewReader(question("Hello", true)))
		must(t, err)
		defer response.Body.Close()
		// The provider never ends, so this also shows that a stream is not held back.
		_, err = response.Body.Read(make([]byte, 1))
		must(t, err)
	})
	if len(made) != 1 || made[0].Fault != "" || made[0].Answer != "Par" || made[0].Usage().Uncounted != 1 {
		t.Errorf("got %+v", made)
	}
}

func TestLimits(t *testing.T) {
	three, cents := 3, 0.25
	table := prices.Table{Own: map[string]prices.Price{"tiny": {Input: 1000}}}
	for name, settings := range map[string]calls.Settings{"max-calls": {MaxCalls: &three}, "max-cost": {MaxCost: &cents}} {
		settings.Mode, settings.Prices = result.Observe, table
		model := provider.New("ok")
		j := start(t, settings, model)
		last := ""
		for range 5 {
			last = j.post(chat, question("Hello", false))
		}
		run, _ := j.finish()
		if model.Calls() != 3 || run.Usage().Calls != 3 || !strings.HasPrefix(last, "402") || len(run.ClosedGates) != 1 || run.ClosedGates[0].Name != name {
			t.Errorf("%s: %d calls, the last got %q, and the gates are %v", name, model.Calls(), last, run.ClosedGates)
		}
	}
}

func TestARunInWhichNoCallSucceededHasAProblem(t *testing.T) {
	for script, want := range map[string]int{"503,503": 1, "404,404": 1, "400,400": 0, "503,ok": 0} {
		j := start(t, observe, provider.New(script))
		j.post(chat, question("one", false))
		j.post(chat, question("two", false))
		if run, _ := j.finish(); len(run.Problems) != want {
			t.Errorf("%s: got %v", script, run.Problems)
		}
	}
}
