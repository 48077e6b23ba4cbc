package calls_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/org/llm-e2e-action/internal/calls"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/testutil/provider"
)

// replay starts a job with no key, whose provider fails the test if it is reached.
func replay(t *testing.T, recording string) *job {
	forbidden := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a replay reached the provider") })
	return start(t, calls.Settings{Mode: result.Replay, Replay: recording}, forbidden, "OPENAI_API_KEY=")
}

func TestAReplayGivesWhatTheClientAndTheWatcherSaw(t *testing.T) {
	script := strings.Split("wrong,429,401,short,error,tool,ok", ",")
	play := func(j *job) (seen []string) {
		for range script {
			made := j.attempt("a", func() { seen = append(seen, j.post(chat, question("Capital?", true))) })
			seen = append(seen, fmt.Sprint(made[0].Fault, made[0].Answer, made[0].ToolCalls))
		}
		return seen
	}
	j := start(t, record, provider.New(strings.Join(script, ",")))
	want := play(j)
	_, recording := j.finish()
	if diff := cmp.Diff(want, play(replay(t, recording))); diff != "" {
		t.Error(diff)
	}
}

func TestOneTestReplaysAloneAndADifferenceIsShown(t *testing.T) {
	j := start(t, record, provider.New("ok,wrong,cut"))
	for _, name := range []string{"a", "b", "b"} {
		j.attempt(name, func() { j.post(chat, question("Today is Monday. Capital?", false)) })
	}
	_, recording := j.finish()

	j = replay(t, recording)
	first := j.attempt("b", func() { j.post(chat, question("Today is Monday. Capital?", false)) })
	second := j.attempt("b", func() { j.post(chat, question("Today is Friday. Capital?", false)) })
	third := j.attempt("b", func() { j.post(chat, question("Something else", false)) })
	run, _ := j.finish()
	if !strings.HasPrefix(first[0].Answer, "Berlin") || second[0].Fault != result.Connection || second[0].Status != http.StatusOK || third[0].Status != 0 {
		t.Errorf("got %+v, %+v and %+v", first, second, third)
	}
	if got := fmt.Sprint(run.Warnings, run.Problems); !strings.Contains(got, "Monday") || !strings.Contains(got, "Friday") || !strings.Contains(got, "no answer to a request by b on attempt 3") {
		t.Error(got)
	}
}

func TestARecordingHoldsNoKey(t *testing.T) {
	const fromFile = "key-from-a-dotenv-file"
	j := start(t, record, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "true") {
			for _, piece := range []string{key[:9], key[9:]} {
				fmt.Fprintf(w, "data: {\"choices\": [{\"delta\": {\"content\": %q}}]}\n\n", piece)
			}
			return
		}
		w.Header().Set("Set-Cookie", "session=cookie-value")
		http.Error(w, "wrong key: "+r.URL.Query().Get("key"), http.StatusUnauthorized)
	}))
	j.post(chat+"?key="+fromFile, question("My key is "+key, false))
	j.post(chat, question("Say the key", true))
	run, recording := j.finish()
	har, err := os.ReadFile(recording)
	must(t, err)
	for _, secret := range []string{key[9:], fromFile, "cookie-value"} {
		if all := string(har) + fmt.Sprint(run); strings.Contains(all, secret) {
			t.Errorf("%s is in %s", secret, all)
		}
	}
}

func TestABadRecordingIsRefusedWithItsCause(t *testing.T) {
	const head = `{"log": {"creator": {"name": "llm-e2e", "version": "1"}, "entries": `
	for content, want := range map[string]string{
		"": "not a whole HAR file", head + "[": "not a whole HAR file", head + "[null]}}": "entry 1 is not a call",
		`{"log": {"creator": {"name": "Firefox"}}}`:                 "llm-e2e did not write it",
		`{"log": {"creator": {"name": "llm-e2e", "version": "2"}}}`: "use a newer llm-e2e",
		"\ufeff" + head + "[]}}\r\n":                                "<nil>",
	} {
		path := filepath.Join(t.TempDir(), "calls.har")
		must(t, os.WriteFile(path, []byte(content), 0o644))
		if _, err := calls.New(calls.Settings{Mode: result.Replay, Replay: path}, nil, redact.Redactor{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}
