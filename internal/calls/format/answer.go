package format

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// An answer collects the events of one response.
type answer struct {
	model, finish, failure string
	text                   strings.Builder
	tools                  []*tool
	usage                  Usage
	refused                bool
	// recognised is true once an event was plainly of the format that the path suggests.
	recognised bool
	// ended is true once the stream's end mark has come.
	ended bool
	// awaitsMore is true if an event said that others follow, so that it is a stream even when it stands alone.
	awaitsMore bool
}

// A tool is a tool call whose arguments may still be arriving.
type tool struct {
	id, name string
	// whole holds arguments that came in one piece. They count only if no parts come.
	whole string
	parts strings.Builder
}

func (a *answer) addTool(name, arguments string) *tool {
	t := &tool{name: name, whole: arguments}
	a.tools = append(a.tools, t)
	return t
}

func (a *answer) setModel(name gjson.Result) { a.model = cmp.Or(name.Str, a.model) }

// setUsage keeps the latest counts, since streams repeat them as running totals.
func (a *answer) setUsage(usage Usage) { a.usage = cmp.Or(usage, a.usage) }

func (a *answer) addRefusal(text string) {
	a.text.WriteString(text)
	a.refused = a.refused || text != ""
}

func (a *answer) response() Response {
	r := Response{
		Model:  detach(a.model),
		Text:   detach(a.text.String()),
		Finish: detach(commonFinish(a.finish)),
		Usage:  a.usage,
		Error:  detach(a.failure),
	}
	for _, t := range a.tools {
		r.ToolCalls = append(r.ToolCalls, ToolCall{detach(t.name), detach(cmp.Or(t.parts.String(), t.whole))})
	}
	// Several providers give the same reason for these two as for a plain answer.
	if r.Finish == "stop" && a.refused {
		r.Finish = "refusal"
	} else if r.Finish == "stop" && len(r.ToolCalls) > 0 {
		r.Finish = "tool_calls"
	}
	return r
}

// commonFinish serves every format, because gateways pass one provider's word through in another's format.
func commonFinish(word string) string {
	switch word = strings.ToLower(word); word {
	case "end_turn", "stop_sequence", "completed", "eos", "eos_token":
		return "stop"
	case "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded":
		return "length"
	case "tool_use", "function_call":
		return "tool_calls"
	case "safety", "recitation", "blocklist", "prohibited_content", "spii", "model_armor",
		"image_safety", "image_prohibited_content", "image_recitation":
		return "content_filter"
	}
	return word
}

// count returns the number of tokens at a path. The bounds keep a broken server's figure from overflowing a sum.
func count(value gjson.Result, path string) int {
	return int(min(max(value.Get(path).Int(), 0), 1<<29))
}
