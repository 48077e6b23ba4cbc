package provider

import "net/http"

// responsesStream numbers the events of OpenAI's Responses API.
type responsesStream struct {
	events []string
	// content is the number of events up to the last delta.
	content int
}

func (s *responsesStream) add(kind string, fields object) {
	s.events = append(s.events, namedEvent("response."+kind, fields.with(object{"sequence_number": len(s.events)})))
}

func responsesAnswer(c call) answer {
	begun := object{
		"id": "resp_1", "object": "response", "created_at": 1, "model": c.Model, "status": "in_progress",
		"output": []object{}, "tools": []object{}, "tool_choice": "auto", "parallel_tool_calls": true,
		"error": nil, "incomplete_details": nil, "usage": nil,
	}
	var s responsesStream
	s.add("created", object{"response": begun})
	addItem := s.addMessage
	if c.reply == "tool" {
		addItem = s.addToolCall
	}
	status := c.finish("completed", "incomplete", "completed")
	item := addItem(c).with(object{"status": status})
	s.add("output_item.done", object{"output_index": 0, "item": item})

	whole := begun.with(object{"status": status, "output": []object{item}, "usage": object{
		"input_tokens":          inputTokens,
		"input_tokens_details":  object{"cached_tokens": cachedTokens, "cache_write_tokens": 0},
		"output_tokens":         outputTokens,
		"output_tokens_details": object{"reasoning_tokens": reasoningTokens},
		"total_tokens":          inputTokens + outputTokens,
	}})
	if c.reply == "length" {
		whole["incomplete_details"] = object{"reason": "max_output_tokens"}
	}
	s.add(status, object{"response": whole})

	cause := object{"code": "server_error", "message": errorText(http.StatusInternalServerError)}
	failed := begun.with(object{"status": "failed", "error": cause})
	return answer{
		whole:   whole,
		content: s.events[:s.content],
		ending:  s.events[s.content:],
		failure: namedEvent("response.failed", object{"sequence_number": s.content - 1, "response": failed}),
	}
}

// addMessage streams the answer's text, and returns the item that holds it.
func (s *responsesStream) addMessage(c call) object {
	item := object{"id": "item_1", "type": "message", "role": "assistant", "status": "in_progress", "content": []object{}}
	place := object{"item_id": "item_1", "output_index": 0, "content_index": 0}
	part := object{"type": "output_text", "text": "", "annotations": []object{}}
	s.add("output_item.added", object{"output_index": 0, "item": item})
	s.add("content_part.added", place.with(object{"part": part}))
	for _, word := range c.words() {
		s.add("output_text.delta", place.with(object{"delta": word, "logprobs": []object{}}))
	}
	s.content = len(s.events)
	part["text"] = c.text()
	s.add("output_text.done", place.with(object{"text": c.text(), "logprobs": []object{}}))
	s.add("content_part.done", place.with(object{"part": part}))
	return item.with(object{"content": []object{part}})
}

// addToolCall streams the call of the tool, and returns the item that holds it.
func (s *responsesStream) addToolCall(call) object {
	item := object{
		"id": "item_1", "type": "function_call", "status": "in_progress",
		"call_id": "call_1", "name": toolName, "arguments": "",
	}
	place := object{"item_id": "item_1", "output_index": 0}
	s.add("output_item.added", object{"output_index": 0, "item": item})
	s.add("function_call_arguments.delta", place.with(object{"delta": toolArguments}))
	s.content = len(s.events)
	s.add("function_call_arguments.done", place.with(object{"name": toolName, "arguments": toolArguments}))
	return item.with(object{"arguments": toolArguments})
}
