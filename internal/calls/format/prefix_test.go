package format_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/calls/format"
)

// Each stream is a start, any number of deltas and an end mark, whose last byte completes it.
var streamTemplates = []struct{ name, path, start, delta, end string }{
	{"chat", chatPath, ": wait\n\n", stream(`{"choices":[{"delta":{"content":%s}}]}`), "data: " + chatStop},
	{"chat without a reason", chatPath, "", stream(`{"choices":[{"delta":{"content":%s}}]}`), "data: [DONE]"},
	{"responses", responsesPath, "event: response.created\n" + stream(`{"type":"response.created"}`),
		stream(`{"type":"response.output_text.delta","delta":%s}`),
		"event: response.completed\n" + `data: {"type":"response.completed","response":{}}`},
	{"anthropic", anthropicPath, "event: message_start\n" + stream(`{"type":"message_start"}`),
		stream(`{"type":"content_block_delta","delta":{"text":%s}}`),
		"event: message_stop\n" + `data: {"type":"message_stop"}`},
	{"gemini", geminiPath, "", stream(`{"candidates":[{"content":{"parts":[{"text":%s}]}}]}`),
		`data: {"candidates":[{"finishReason":"STOP"}]}`},
	{"gemini array", geminiPath, "[", `{"candidates":[{"content":{"parts":[{"text":%s}]}}]}` + ",\r\n",
		`{"candidates":[{"finishReason":"STOP"}]}`},
	{"ollama", ollamaPath, "", `{"message":{"content":%s},"done":false}` + "\n", `{"done":true}`},
}

func TestNoPrefixIsComplete(t *testing.T) {
	words := []string{"Paris ", "é世🙂", `"`, `\`, "}]", "{", "\n\ndata: [DONE]\n\n", `"done":true}`, "message_stop", ""}
	for _, template := range streamTemplates {
		t.Run(template.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			for range 30 {
				body, text := template.start, ""
				for range random.IntN(6) {
					word := words[random.IntN(len(words))]
					quoted, _ := json.Marshal(word)
					body += fmt.Sprintf(template.delta, quoted)
					text += word
				}
				body += template.end
				for n := range len(body) + 1 {
					got := format.ReadResponse(template.path, []byte(body[:n]))
					if got.Complete != (n == len(body)) || !strings.HasPrefix(text, got.Text) || got.Error != "" ||
						got.Complete && got.Text != text {
						t.Fatalf("%d of %d bytes, %q, gave %+v", n, len(body), body[:n], got)
					}
				}
			}
		})
	}
}
