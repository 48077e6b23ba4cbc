package format_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/org/llm-e2e-action/internal/calls/format"
)

const (
	chatPath      = "/v1/chat/completions"
	responsesPath = "/v1/responses"
	anthropicPath = "/v1/messages"
	geminiPath    = "/v1beta/models/g:streamGenerateContent"
	ollamaPath    = "/api/chat"
	vertexPath    = "/v1/projects/p/locations/l/publishers/anthropic/models/claude@1:streamRawPredict"
)

type (
	response = format.Response
	usage    = format.Usage
	tools    = []format.ToolCall
)

func stream(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

const (
	chatHi   = `{"choices":[{"index":0,"delta":{"content":"Hi"},"finish_reason":null}]}`
	chatStop = `{"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}`
	geminiHi = `{"candidates":[{"content":{"parts":[{"text":"hm","thought":true},{"text":"Hi"}]}}]}`
)

var responseCases = []struct {
	name, path, body string
	want             response
}{
	{"chat whole after keep-alive lines", chatPath, "\n \n" + `{"model":"m","error":null,"choices":[{"message":
		{"content":"Hi","reasoning_content":"hm"},"logprobs":-Infinity,"finish_reason":"stop"}],"usage":{"prompt_tokens":9,
		"completion_tokens":2,"total_tokens":14,"prompt_tokens_details":{"cached_tokens":4,"cache_write_tokens":1}}}`,
		response{Model: "m", Text: "Hi", Finish: "stop", Usage: usage{9, 4, 1, 5}, Complete: true}},
	{"chat refusal", chatPath, `{"choices":[{"message":{"content":null,"refusal":"No."},"finish_reason":"stop"}]}`,
		response{Text: "No.", Finish: "refusal", Complete: true}},
	{"chat in parts", chatPath, `{"choices":[{"message":{"content":[{"type":"thinking"},{"type":"text","text":"Hi"}]}}]}`,
		response{Text: "Hi", Complete: true}},
	{"chat with two whole tool calls", chatPath, `{"choices":[{"message":{"tool_calls":[
		{"function":{"name":"a","arguments":"{}"}},{"function":{"name":"b","arguments":{"x":1}}}]},"finish_reason":"stop"}]}`,
		response{Finish: "tool_calls", ToolCalls: tools{{"a", "{}"}, {"b", `{"x":1}`}}, Complete: true}},
	{"chat cut", chatPath, `{"choices":[{"finish_reason":"stop"}],"usa`, response{}},
	{"chat empty", chatPath, "", response{}},
	{"chat answered by a web page", chatPath, "<html>{}</html>", response{}},
	{"chat without a reason or a last line end", chatPath, stream(chatHi) + "data:[DONE]",
		response{Text: "Hi", Streamed: true, Complete: true}},
	{"chat without DONE", chatPath, stream(chatHi, chatStop),
		response{Text: "Hi", Finish: "stop", Streamed: true, Complete: true}},
	{"chat without blank lines", chatPath, "data: " + chatHi + "\ndata: " + chatHi + "\ndata: [DONE]\n",
		response{Text: "HiHi", Streamed: true, Complete: true}},
	{"chat with comments and CRLF", chatPath,
		strings.ReplaceAll(": OPENROUTER PROCESSING\n\n"+stream(chatHi)+": x\n\n\n: y\n\n"+stream("[DONE]"), "\n", "\r\n"),
		response{Text: "Hi", Streamed: true, Complete: true}},
	{"chat on Azure", chatPath,
		stream(`{"model":"","choices":[]}`, `{"model":"m"}`, chatHi, chatStop, `{"model":"","choices":[{"index":0}]}`),
		response{Model: "m", Text: "Hi", Finish: "stop", Streamed: true, Complete: true}},
	{"chat with one of two choices finished", chatPath,
		stream(chatHi, `{"choices":[{"index":1,"delta":{"content":"Yo"},"finish_reason":""}]}`, chatStop),
		response{Text: "Hi", Finish: "stop", Streamed: true}},
	{"chat with interleaved tool calls", chatPath, stream(
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"1","function":{"name":"a","arguments":"{"}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":1,"id":"2","function":{"name":"b","arguments":"[]"}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"}"}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"3","function":{"name":"c"}}]}}]}`, "[DONE]"),
		response{ToolCalls: tools{{"a", "{}"}, {"b", "[]"}, {"c", ""}}, Streamed: true, Complete: true}},
	{"chat with an error before DONE", chatPath, stream(chatHi, `{"error":{"code":502,"message":"gone"}}`, "[DONE]"),
		response{Text: "Hi", Error: "502: gone", Streamed: true, Complete: true}},
	{"chat with a plain error", chatPath, "event: error\ndata: gone\n\n", response{Error: "gone", Streamed: true}},

	{"responses queued", responsesPath, `{"object":"response","model":"m","status":"queued","output":[],"error":null}`,
		response{Model: "m", Finish: "queued", Complete: true}},
	{"responses out of tokens", responsesPath, `{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"},
		"output":[{"type":"reasoning","content":[{"text":"hm"}]},{"type":"message","content":[{"text":"Hi"}]}]}`,
		response{Text: "Hi", Finish: "length", Complete: true}},
	{"responses whose last event has no output", responsesPath, stream(
		`{"type":"response.reasoning_text.delta","delta":"hm"}`, `{"type":"response.refusal.delta","delta":"No."}`,
		`{"type":"response.completed","response":{"status":"completed","output":[]}}`),
		response{Text: "No.", Finish: "refusal", Streamed: true, Complete: true}},
	{"responses error event", responsesPath, stream(`{"type":"error","code":"server_error","message":"gone"}`),
		response{Error: "server_error: gone", Streamed: true}},
	{"another API's responses", responsesPath, `{"status":"failed","items":[]}`, response{Complete: true}},

	{"anthropic on Vertex", vertexPath, stream(
		`{"type":"message_start","message":{"model":"m","usage":{"input_tokens":1,"cache_read_input_tokens":2,`+
			`"cache_creation_input_tokens":4,"output_tokens":1}}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"hm"}}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"server_tool_use","name":"search"}}`,
		`{"type":"content_block_delta","index":1,"delta":{"partial_json":"[]"}}`,
		`{"type":"content_block_start","index":2,"content_block":{"type":"tool_use","name":"a","input":{}}}`,
		`{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":3,"output_tokens":8}}`,
		`{"type":"message_stop"}`),
		response{Model: "m", Finish: "tool_calls", ToolCalls: tools{{"a", "{}"}}, Usage: usage{9, 2, 4, 8},
			Streamed: true, Complete: true}},
	{"anthropic paused", anthropicPath, `{"type":"message","content":[],"stop_reason":"pause_turn"}`,
		response{Finish: "pause_turn", Complete: true}},
	{"another API's stream of messages", anthropicPath, stream(`{"token":"Hi"}`), response{Streamed: true, Complete: true}},
	{"another API's list of messages", anthropicPath, `[{"id":1}]`, response{Complete: true}},
	{"another API's scalar", anthropicPath, `"ok"`, response{Complete: true}},

	{"gemini array", geminiPath, "[" + geminiHi + ",\r\n" + `{"candidates":[{"finishReason":"SAFETY"}]}]`,
		response{Text: "Hi", Finish: "content_filter", Streamed: true, Complete: true}},
	{"gemini array cut", geminiPath, "[" + geminiHi + `,{"candi`, response{Text: "Hi", Streamed: true}},
	{"gemini blocked prompt", geminiPath,
		stream(`{"promptFeedback":{"blockReason":"OTHER"},"usageMetadata":{"promptTokenCount":3}}`),
		response{Finish: "content_filter", Usage: usage{Input: 3}, Streamed: true, Complete: true}},

	{"ollama load", "/api/generate", `{"model":"m","response":"","done":true,"done_reason":"load"}`,
		response{Model: "m", Finish: "load", Complete: true}},
	{"ollama first line alone", ollamaPath, `{"message":{"content":"Hi","thinking":"hm"},"done":false}` + "\n",
		response{Text: "Hi", Streamed: true}},
	{"ollama error alone", ollamaPath, `{"error":"no memory"}`, response{Error: "no memory", Complete: true}},

	{"embeddings", "/v1/embeddings", `{"data":[],"model":"e","usage":{"prompt_tokens":8,"total_tokens":8}}`,
		response{Model: "e", Usage: usage{Input: 8}, Complete: true}},
	{"legacy completions", "/v1/completions",
		stream(`{"model":"m","choices":[{"text":"Hi"}]}`, `{"usage":{"prompt_tokens":8,"completion_tokens":-2}}`),
		response{Model: "m", Usage: usage{Input: 8}, Streamed: true, Complete: true}},
	{"bedrock", "/model/amazon.nova-v1%3A0/converse", `{"usage":{"inputTokens":1,"cacheReadInputTokens":2,"outputTokens":3}}`,
		response{Model: "amazon.nova-v1:0", Usage: usage{3, 2, 0, 3}, Complete: true}},
	{"counting tokens uses none", "/v1/messages/count_tokens", `{"input_tokens":5}`, response{Complete: true}},
	{"sound", "/v1/audio/speech", "\xff\xfb{", response{Complete: true}},
}

func TestReadResponse(t *testing.T) {
	for _, c := range responseCases {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, format.ReadResponse(c.path, []byte(c.body))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestLargeAndDeepBodies(t *testing.T) {
	long := strings.Repeat("x", 4<<20)
	body := stream(strings.Replace(chatHi, "Hi", long, 1), "[DONE]")
	if got := format.ReadResponse(chatPath, []byte(body)); got.Text != long || !got.Complete {
		t.Errorf("read %d bytes of a large event, complete: %v", len(got.Text), got.Complete)
	}
	const depth = 100_000
	deep := []byte(`{"messages":` + strings.Repeat(`[{"type":"tool_result","content":`, depth) + "0" +
		strings.Repeat("}]", depth) + "}")
	format.ReadRequest(anthropicPath, deep)
	if !format.ReadResponse(anthropicPath, deep).Complete {
		t.Error("a deep document is not complete")
	}
}

func TestErrorMessage(t *testing.T) {
	for body, want := range map[string]string{
		`{"error":{"message":"Pay.","type":"x","code":"insufficient_quota"}}`:   "insufficient_quota: Pay.",
		`{"type":"error","error":{"type":"overloaded_error","message":"Wait"}}`: "overloaded_error: Wait",
		`[{"error":{"code":503,"message":"Wait","status":"UNAVAILABLE"}}]`:      "UNAVAILABLE: Wait",
		`{"object":"error","message":"No","type":"NotFoundError","code":404}`:   "NotFoundError: No",
		`{"error":"no model"}`:    "no model",
		`{"message":"Throttled"}`: "Throttled",
		`{"detail":"Not Found"}`:  "Not Found",
		`{"other":1}`:             `{"other":1}`,
		"<h1>502\r\n  Bad</h1>":   "<h1>502 Bad</h1>",
		strings.Repeat("é", 300):  strings.Repeat("é", 200) + "…",
		"":                        "",
	} {
		if got := format.ErrorMessage([]byte(body)); got != want {
			t.Errorf("ErrorMessage(%q) = %q, want %q", body, got, want)
		}
	}
}
