package provider

import (
	"encoding/json"
	"net/http"
	"regexp"
)

var geminiPath = regexp.MustCompile(`/models/([^/:]+):(?:generateContent|streamGenerateContent)$`)

// geminiAnswer streams only as server-sent events, which is what Google's SDKs ask for.
func geminiAnswer(c call) answer {
	model := geminiPath.FindStringSubmatch(c.url.Path)[1]
	chunk := func(part, ending object) object {
		candidate := object{"index": 0, "content": object{"role": "model", "parts": []object{part}}}
		return object{"responseId": "r1", "modelVersion": model, "candidates": []object{candidate.with(ending)}}
	}
	last := func(text string) object {
		part := object{"text": text}
		if c.reply == "tool" {
			part = object{"functionCall": object{"name": toolName, "args": json.RawMessage(toolArguments)}}
		}
		ending := object{"finishReason": c.finish("STOP", "MAX_TOKENS", "STOP")}
		return chunk(part, ending).with(object{"usageMetadata": object{
			"promptTokenCount": inputTokens, "cachedContentTokenCount": cachedTokens,
			"candidatesTokenCount": outputTokens - reasoningTokens, "thoughtsTokenCount": reasoningTokens,
			"totalTokenCount": inputTokens + outputTokens,
		}})
	}
	a := answer{
		whole:   last(c.text()),
		ending:  []string{dataEvent(last(""))},
		failure: dataEvent(geminiError(http.StatusServiceUnavailable, "")),
	}
	for _, word := range c.words() {
		a.content = append(a.content, dataEvent(chunk(object{"text": word}, nil)))
	}
	return a
}
