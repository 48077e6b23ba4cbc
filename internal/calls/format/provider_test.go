package format_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/org/llm-e2e-action/internal/calls/format"
	"github.com/org/llm-e2e-action/internal/testutil/provider"
)

func TestScriptedProvider(t *testing.T) {
	server := httptest.NewServer(provider.New("ok"))
	defer server.Close()
	answers := map[string]response{
		"ok":     {Text: "Paris is the capital.", Finish: "stop"},
		"wrong":  {Text: "Berlin is the capital.", Finish: "stop"},
		"empty":  {Finish: "stop"},
		"length": {Text: "Paris is ", Finish: "length"},
		"tool":   {Finish: "tool_calls", ToolCalls: tools{{"get_weather", `{"city":"Paris"}`}}},
	}
	cached := map[string]int{
		chatPath: 40, responsesPath: 40, anthropicPath: 40, geminiPath: 40, ollamaPath: 0, "/api/generate": 0,
	}
	for path := range cached {
		for _, streamed := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s streamed=%v", path[1:], streamed), func(t *testing.T) {
				ask := func(reply string) []byte { return askProvider(t, server.URL+path, reply, streamed) }
				for reply, want := range answers {
					want.Model, want.Usage, want.Complete = "g", usage{100, cached[path], 0, 20}, true
					// Ollama's empty stream is one line, which is a whole document too.
					want.Streamed = streamed && (reply != "empty" || !strings.HasPrefix(path, "/api/"))
					if diff := cmp.Diff(want, format.ReadResponse(path, ask(reply))); diff != "" {
						t.Errorf("%s: %s", reply, diff)
					}
				}
				for _, reply := range []string{"cut", "short", "error"} {
					got := format.ReadResponse(path, ask(reply))
					if streamed && got.Text != "Paris is the " || got.Complete != (reply == "error" && !streamed) ||
						strings.Contains(got.Error, "scripted") != (reply == "error") {
						t.Errorf("%s: %+v", reply, got)
					}
				}
				if got := format.ErrorMessage(ask("429")); !strings.HasSuffix(got, "scripted 429") {
					t.Errorf("429: %q", got)
				}
			})
		}
	}
}

// askProvider returns as much of the reply's body as arrives.
func askProvider(t *testing.T, url, reply string, streamed bool) []byte {
	t.Helper()
	request := fmt.Sprintf(`{"model":"g","stream":%v,"stream_options":{"include_usage":true},"input":"[[:%s]]"}`,
		streamed, reply)
	answer, err := http.Post(url, "application/json", strings.NewReader(request))
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	body, _ := io.ReadAll(answer.Body)
	return body
}
