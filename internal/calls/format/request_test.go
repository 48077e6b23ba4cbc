package format_test

import (
	"testing"

	"github.com/org/llm-e2e-action/internal/calls/format"
)

func TestKnown(t *testing.T) {
	for path, want := range map[string]bool{
		"/openai/deployments/d/chat/completions?api-version=1": true,
		"/gateway/v1/messages/":                                true,
		vertexPath:                                             true,
		"/publishers/mistralai/models/m:rawPredict":            true,
		"/publishers/anthropic/models/count-tokens:rawPredict": false,
		"/endpoints/1:rawPredict":                              false,
		"/v1/threads/x/messages":                               false,
		"/v1/chat/completions/x/messages":                      false,
		"/v1/responses/x":                                      false,
		"/api/show":                                            false,
	} {
		if got := format.Known(path); got != want {
			t.Errorf("Known(%q) = %v", path, got)
		}
	}
}

var requestCases = []struct{ name, path, body, model, prompt string }{
	{"chat with an image", chatPath, `{"model":"m","messages":[{"role":"system","content":"Be kind."},
		{"role":"user","content":[{"type":"text","text":"What?"},{"type":"image_url"}]}]}`, "m", "What?\n[image]"},
	{"chat with tool results", chatPath, `{"messages":[{"role":"user","content":"Q"},{"role":"assistant"},
		{"role":"tool","content":"1"},{"role":"tool","content":"2"}]}`, "", "1\n2"},
	{"azure", "/openai/deployments/d/chat/completions", `{}`, "d", ""},
	{"responses with text", responsesPath, `{"model":"m","input":"Q"}`, "m", "Q"},
	{"responses with a tool result", responsesPath, `{"input":[{"role":"user","content":"Q"},{"type":"function_call"},
		{"type":"function_call_output","output":"1"}]}`, "", "1"},
	{"anthropic with a begun answer", vertexPath, `{"messages":[{"role":"user","content":[{"type":"tool_result",
		"content":[{"type":"text","text":"1"},{"type":"image"}]}]},{"role":"assistant","content":"{"}]}`,
		"claude@1", "1\n[image]"},
	{"gemini", geminiPath, `{"contents":[{"parts":[{"text":"Q"}]},{"role":"model"},{"role":"user","parts":[
		{"functionResponse":{"response":{"c":1}}},{"inline_data":{}},{"text":"So?"}]}]}`, "g", "{\"c\":1}\n[image]\nSo?"},
	{"ollama chat", ollamaPath, `{"messages":[{"role":"user","content":"Q","images":["AA"]}]}`, "", "Q\n[image]"},
	{"ollama generate", "/api/generate", `{"model":"m","prompt":"Q"}`, "m", "Q"},
	{"embeddings", "/v1/embeddings", `{"model":"e","input":"Q"}`, "e", ""},
	{"bedrock", "/model/arn:aws:bedrock:r:1:profile/us.m:0/converse", `{}`, "arn:aws:bedrock:r:1:profile/us.m:0", ""},
	{"not JSON", chatPath, "--boundary", "", ""},
}

func TestReadRequest(t *testing.T) {
	for _, c := range requestCases {
		want := format.Request{Model: c.model, Prompt: c.prompt}
		if got := format.ReadRequest(c.path, []byte(c.body)); got != want {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
	}
}
