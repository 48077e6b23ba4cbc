package provider

import "net/http"

func chatAnswer(c call) answer {
	envelope := object{"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": c.Model}
	chunk := func(delta object, reason any) string {
		return dataEvent(envelope.with(object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": reason}}}))
	}
	usage := object{
		"prompt_tokens": inputTokens, "prompt_tokens_details": object{"cached_tokens": cachedTokens},
		"completion_tokens": outputTokens, "completion_tokens_details": object{"reasoning_tokens": reasoningTokens},
		"total_tokens": inputTokens + outputTokens,
	}
	finish := c.finish("stop", "length", "tool_calls")

	a := answer{
		content: []string{chunk(object{"role": "assistant", "content": ""}, nil)},
		ending:  []string{chunk(object{}, finish)},
		failure: dataEvent(openAIError(http.StatusInternalServerError, "")),
	}
	message := object{"role": "assistant", "content": c.text()}
	for _, word := range c.words() {
		a.content = append(a.content, chunk(object{"content": word}, nil))
	}
	if c.reply == "tool" {
		tool := object{"id": "call_1", "type": "function", "function": object{"name": toolName, "arguments": toolArguments}}
		message = message.with(object{"content": nil, "tool_calls": []object{tool}})
		a.content = append(a.content, chunk(object{"tool_calls": []object{tool.with(object{"index": 0})}}, nil))
	}
	if c.StreamOptions.IncludeUsage {
		a.ending = append(a.ending, dataEvent(envelope.with(object{"choices": []object{}, "usage": usage})))
	}
	a.ending = append(a.ending, "data: [DONE]\n\n")
	a.whole = envelope.with(object{
		"object":  "chat.completion",
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
		"usage":   usage,
	})
	return a
}
