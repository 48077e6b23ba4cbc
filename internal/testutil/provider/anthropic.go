package provider

import "encoding/json"

// statusOverloaded is Anthropic's own status.
const statusOverloaded = 529

func anthropicAnswer(c call) answer {
	usage := object{
		"input_tokens": inputTokens - cachedTokens, "output_tokens": 1,
		"cache_read_input_tokens": cachedTokens, "cache_creation_input_tokens": 0,
	}
	begun := object{
		"id": "msg_1", "type": "message", "role": "assistant", "model": c.Model, "content": []object{},
		"stop_reason": nil, "stop_sequence": nil, "usage": usage,
	}
	stop := object{"stop_reason": c.finish("end_turn", "max_tokens", "tool_use"), "stop_sequence": nil}
	spent := object{"output_tokens": outputTokens}
	a := answer{
		whole:   begun.with(stop).with(object{"usage": usage.with(spent)}),
		content: []string{namedEvent("message_start", object{"message": begun}), namedEvent("ping", nil)},
		failure: namedEvent("error", anthropicError(statusOverloaded, "")),
	}

	opened, filling := object{"type": "text", "text": ""}, object{"text": c.text()}
	var deltas []object
	for _, word := range c.words() {
		deltas = append(deltas, object{"type": "text_delta", "text": word})
	}
	if c.reply == "tool" {
		opened = object{"type": "tool_use", "id": "toolu_1", "name": toolName, "input": object{}}
		filling = object{"input": json.RawMessage(toolArguments)}
		deltas = []object{{"type": "input_json_delta", "partial_json": toolArguments}}
	}
	if len(deltas) > 0 {
		a.whole["content"] = []object{opened.with(filling)}
		a.content = append(a.content, namedEvent("content_block_start", object{"index": 0, "content_block": opened}))
		for _, delta := range deltas {
			a.content = append(a.content, namedEvent("content_block_delta", object{"index": 0, "delta": delta}))
		}
		a.ending = []string{namedEvent("content_block_stop", object{"index": 0})}
	}
	a.ending = append(a.ending,
		namedEvent("message_delta", object{"delta": stop, "usage": spent}), namedEvent("message_stop", nil))
	return a
}
