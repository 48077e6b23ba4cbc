package format

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// chatStream reads OpenAI's chat completions, which most other servers imitate.
type chatStream struct {
	*answer
	choices choiceSet
	done    bool
	byIndex map[int64]*tool
}

func chatReader(a *answer) func(event) {
	return (&chatStream{answer: a, byIndex: map[int64]*tool{}}).read
}

func (c *chatStream) read(e event) {
	c.setModel(e.Get("model"))
	c.setUsage(cmp.Or(chatUsage(e.Get("usage")), chatUsage(e.Get("x_groq.usage"))))
	for position, choice := range elements(e.Get("choices")) {
		index := int64(position)
		if given := choice.Get("index"); given.Type == gjson.Number {
			index = given.Int()
		}
		reason := choice.Get("finish_reason").Str
		c.choices.note(index, reason != "")
		c.failure = cmp.Or(c.failure, describeError(choice.Get("error")))
		if index == 0 {
			c.finish = cmp.Or(reason, c.finish)
			c.readMessage(choice)
		}
	}
	// Either mark is enough: some compatible servers send no reason, and others no [DONE].
	c.done = c.done || e.plain == "[DONE]"
	c.ended = c.done || c.choices.allFinished()
}

func (c *chatStream) readMessage(choice gjson.Result) {
	// Where a server sends both, the message repeats the deltas before it, unless there were none.
	message := choice.Get("delta")
	if whole := choice.Get("message"); whole.IsObject() && c.text.Len() == 0 && len(c.tools) == 0 {
		message = whole
	}
	content := message.Get("content")
	c.text.WriteString(cmp.Or(content.Str, message.Get("audio.transcript").Str))
	for _, part := range elements(content) {
		if part.Get("type").Str == "text" {
			c.text.WriteString(part.Get("text").Str)
		}
	}
	c.addRefusal(message.Get("refusal").Str)
	for _, call := range elements(message.Get("tool_calls")) {
		function := call.Get("function")
		if !function.IsObject() {
			function = call.Get("custom")
		}
		c.readTool(call.Get("index"), call.Get("id").Str, function)
	}
	if function := message.Get("function_call"); function.IsObject() {
		c.readTool(gjson.Result{}, "", function)
	}
}

// readTool adds a call, or a part of one. Some servers give no index, or the same one to every call, so a name with
// another id starts a call too.
func (c *chatStream) readTool(index gjson.Result, id string, function gjson.Result) {
	name := function.Get("name").Str
	t := c.byIndex[index.Int()]
	if t == nil || name != "" && t.name != "" && (id != "" && id != t.id || id == "" && !index.Exists()) {
		t = c.addTool(name, "")
		t.id = id
		c.byIndex[index.Int()] = t
	}
	t.name = cmp.Or(t.name, name)
	t.parts.WriteString(cmp.Or(textOrJSON(function.Get("arguments")), function.Get("input").Str))
}

func chatUsage(usage gjson.Result) Usage {
	input := count(usage, "prompt_tokens")
	output := count(usage, "completion_tokens")
	if input > 0 {
		// xAI and Gemini count reasoning in the total, but not in the completion.
		output = max(output, count(usage, "total_tokens")-input)
	}
	return Usage{
		Input:       input,
		CachedInput: cmp.Or(count(usage, "prompt_tokens_details.cached_tokens"), count(usage, "prompt_cache_hit_tokens")),
		CacheWrite:  count(usage, "prompt_tokens_details.cache_write_tokens"),
		Output:      output,
	}
}
