package format

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// anthropicReader reads Anthropic's Messages API.
func anthropicReader(a *answer) func(event) {
	byIndex := map[int64]*tool{}
	return func(e event) {
		switch e.kind() {
		case "message_start":
			readAnthropicMessage(a, e.Get("message"))
		case "content_block_start":
			byIndex[e.Get("index").Int()] = readAnthropicBlock(a, e.Get("content_block"))
		case "content_block_delta":
			a.text.WriteString(e.Get("delta.text").Str)
			if t := byIndex[e.Get("index").Int()]; t != nil {
				t.parts.WriteString(e.Get("delta.partial_json").Str)
			}
		case "message_delta":
			a.finish = cmp.Or(e.Get("delta.stop_reason").Str, a.finish)
			a.usage = anthropicUsage(e.Get("usage"), a.usage)
		case "message_stop":
			a.ended = true
		case "ping", "content_block_stop":
		default:
			if e.Get("content").IsArray() {
				readAnthropicMessage(a, e.Result)
			}
			return
		}
		a.recognised = true
	}
}

func readAnthropicMessage(a *answer, message gjson.Result) {
	a.setModel(message.Get("model"))
	a.finish = message.Get("stop_reason").Str
	a.usage = anthropicUsage(message.Get("usage"), a.usage)
	for _, block := range elements(message.Get("content")) {
		readAnthropicBlock(a, block)
	}
}

// readAnthropicBlock returns the tool call that the block starts, if any. The provider's own tools are left out.
func readAnthropicBlock(a *answer, block gjson.Result) *tool {
	switch block.Get("type").Str {
	case "text":
		a.text.WriteString(block.Get("text").Str)
	case "tool_use":
		return a.addTool(block.Get("name").Str, textOrJSON(block.Get("input")))
	}
	return nil
}

// anthropicUsage replaces those of the earlier counts that usage gives again. Its input leaves out the cache.
func anthropicUsage(usage gjson.Result, earlier Usage) Usage {
	fresh := cmp.Or(count(usage, "input_tokens"), earlier.Input-earlier.CachedInput-earlier.CacheWrite)
	read := cmp.Or(count(usage, "cache_read_input_tokens"), earlier.CachedInput)
	written := cmp.Or(count(usage, "cache_creation_input_tokens"), earlier.CacheWrite)
	return Usage{
		Input:       fresh + read + written,
		CachedInput: read,
		CacheWrite:  written,
		Output:      cmp.Or(count(usage, "output_tokens"), earlier.Output),
	}
}
