package format_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/org/llm-e2e-action/internal/calls/format"
)

func FuzzChat(f *testing.F)      { fuzzFormat(f, chatPath) }
func FuzzResponses(f *testing.F) { fuzzFormat(f, responsesPath) }
func FuzzAnthropic(f *testing.F) { fuzzFormat(f, anthropicPath) }
func FuzzGemini(f *testing.F)    { fuzzFormat(f, geminiPath) }
func FuzzOllama(f *testing.F)    { fuzzFormat(f, ollamaPath) }
func FuzzOther(f *testing.F)     { fuzzFormat(f, "/v1/embeddings") }

func fuzzFormat(f *testing.F, path string) {
	for _, c := range responseCases {
		f.Add([]byte(c.body))
	}
	for _, c := range requestCases {
		f.Add([]byte(c.body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		got, request := format.ReadResponse(path, body), format.ReadRequest(path, body)
		texts := []string{got.Model, got.Text, got.Finish, got.Error, request.Prompt, format.ErrorMessage(body)}
		if !utf8.ValidString(strings.Join(texts, " ")) {
			t.Errorf("invalid UTF-8 in %q", texts)
		}
		if u := got.Usage; min(u.Input, u.CachedInput, u.CacheWrite, u.Output) < 0 {
			t.Errorf("negative usage %+v", u)
		}
		// One line of Ollama's stream is a JSON document too.
		if json.Valid(body) && !got.Complete && (path != ollamaPath || !got.Streamed) {
			t.Error("a whole document is not complete")
		}
	})
}
