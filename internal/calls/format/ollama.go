package format

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"
)

// ollamaPrompt reads a request to Ollama's /api/chat or /api/generate.
func ollamaPrompt(request gjson.Result) string {
	if request.Get("messages").Exists() {
		return messagesPrompt(request)
	}
	return joinLines(append([]string{request.Get("prompt").Str}, imagesOf(request)...))
}

// imagesOf stands in for the images that Ollama lists beside a text.
func imagesOf(message gjson.Result) []string {
	return slices.Repeat([]string{binaryPart}, len(elements(message.Get("images"))))
}

// ollamaReader cannot tell a stream of one last line from a whole document, and takes it for the latter.
func ollamaReader(a *answer) func(event) {
	return func(e event) {
		done := e.Get("done")
		if !done.IsBool() {
			return
		}
		a.recognised = true
		a.ended = a.ended || done.Bool()
		a.awaitsMore = a.awaitsMore || !done.Bool()
		a.setModel(e.Get("model"))
		a.setUsage(ollamaUsage(e.Result))
		a.finish = cmp.Or(e.Get("done_reason").Str, a.finish)
		a.text.WriteString(cmp.Or(e.Get("message.content").Str, e.Get("response").Str))
		for _, call := range elements(e.Get("message.tool_calls")) {
			a.addTool(call.Get("function.name").Str, textOrJSON(call.Get("function.arguments")))
		}
	}
}

func ollamaUsage(line gjson.Result) Usage {
	return Usage{Input: count(line, "prompt_eval_count"), Output: count(line, "eval_count")}
}
