package provider

import (
	"encoding/json"
	"net/http"
	"strings"
)

func ollamaAnswer(c call) answer {
	line := func(text string) object {
		fields := object{"model": c.Model, "created_at": "2026-01-01T00:00:00Z", "done": false}
		if strings.HasSuffix(c.url.Path, "/generate") {
			return fields.with(object{"response": text})
		}
		return fields.with(object{"message": object{"role": "assistant", "content": text}})
	}
	done := object{
		"done": true, "done_reason": c.finish("stop", "length", "stop"),
		"prompt_eval_count": inputTokens, "eval_count": outputTokens,
	}
	a := answer{
		whole:      line(c.text()).with(done),
		ending:     []string{encode(line("").with(done)) + "\n"},
		failure:    encode(ollamaError(http.StatusInternalServerError, "")) + "\n",
		streamType: "application/x-ndjson",
	}
	for _, word := range c.words() {
		a.content = append(a.content, encode(line(word))+"\n")
	}
	if c.reply == "tool" {
		tool := object{"function": object{"name": toolName, "arguments": json.RawMessage(toolArguments)}}
		calling := line("").with(object{"message": object{"role": "assistant", "content": "", "tool_calls": []object{tool}}})
		a.whole, a.content = calling.with(done), []string{encode(calling) + "\n"}
	}
	return a
}
