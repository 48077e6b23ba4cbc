package format

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// responsesPrompt reads a request to OpenAI's Responses API.
func responsesPrompt(request gjson.Result) string {
	input := request.Get("input")
	if !input.IsArray() {
		return input.Str
	}
	byModel := func(item gjson.Result) bool {
		kind := item.Get("type").Str
		return byAssistant(item) || kind == "reasoning" || kind == "item_reference" || strings.HasSuffix(kind, "_call")
	}
	return lastTurn(input.Array(), byModel, func(item gjson.Result) []string {
		if item.Get("output").IsObject() {
			return []string{binaryPart} // The only such output is a screenshot.
		}
		return append(contentText(item.Get("content"), true), contentText(item.Get("output"), true)...)
	})
}

func responsesReader(a *answer) func(event) {
	byIndex := map[int64]*tool{}
	return func(e event) {
		kind, streamed := strings.CutPrefix(e.kind(), "response.")
		if !streamed {
			a.recognised = a.recognised || e.kind() == "keepalive" || e.kind() == "ping"
			if e.Get("object").Str == "response" || e.Get("output").IsArray() {
				readResponseObject(a, e.Result)
			}
			return
		}
		a.recognised = true
		index := e.Get("output_index").Int()
		switch kind {
		case "output_text.delta":
			a.text.WriteString(e.Get("delta").Str)
		case "refusal.delta":
			a.addRefusal(e.Get("delta").Str)
		case "output_item.added", "output_item.done":
			if name, arguments, ok := responsesTool(e.Get("item")); ok {
				if t := byIndex[index]; t != nil && kind == "output_item.done" {
					t.whole = arguments
				} else {
					byIndex[index] = a.addTool(name, arguments)
				}
			}
		case "function_call_arguments.delta", "custom_tool_call_input.delta":
			if t := byIndex[index]; t != nil {
				t.parts.WriteString(e.Get("delta").Str)
			}
		case "completed", "incomplete", "cancelled", "done":
			a.ended = true
			readResponseObject(a, e.Get("response"))
		case "failed":
			readResponseObject(a, e.Get("response"))
			a.failure = cmp.Or(a.failure, "the response failed")
		default:
			a.setModel(e.Get("response.model"))
		}
	}
}

// readResponseObject reads a whole response, which replaces the deltas unless the server left its output empty.
func readResponseObject(a *answer, response gjson.Result) {
	a.setModel(response.Get("model"))
	a.setUsage(responsesUsage(response.Get("usage")))
	a.finish = cmp.Or(response.Get("incomplete_details.reason").Str, response.Get("status").Str)
	a.failure = cmp.Or(a.failure, describeError(response.Get("error")))
	if a.finish == "failed" {
		a.failure = cmp.Or(a.failure, "the response failed")
	}
	output := elements(response.Get("output"))
	if len(output) > 0 {
		a.text.Reset()
		a.tools = nil
	}
	for _, item := range output {
		if name, arguments, ok := responsesTool(item); ok {
			a.addTool(name, arguments)
		} else if item.Get("type").Str == "message" {
			for _, part := range elements(item.Get("content")) {
				a.text.WriteString(part.Get("text").Str)
				a.addRefusal(part.Get("refusal").Str)
			}
		}
	}
}

// responsesTool reads an item that calls one of the application's tools. The provider's own tools are left out.
func responsesTool(item gjson.Result) (name, arguments string, ok bool) {
	kind := item.Get("type").Str
	arguments = cmp.Or(textOrJSON(item.Get("arguments")), item.Get("input").Str)
	return item.Get("name").Str, arguments, kind == "function_call" || kind == "custom_tool_call"
}

func responsesUsage(usage gjson.Result) Usage {
	return Usage{
		Input:       count(usage, "input_tokens"),
		CachedInput: count(usage, "input_tokens_details.cached_tokens"),
		CacheWrite:  count(usage, "input_tokens_details.cache_write_tokens"),
		Output:      count(usage, "output_tokens"),
	}
}
