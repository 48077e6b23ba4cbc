package format

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// geminiPrompt reads a request to Gemini, which accepts its fields in snake case too, and one value for a list.
func geminiPrompt(request gjson.Result) string {
	byModel := func(content gjson.Result) bool { return content.Get("role").Str == "model" }
	return lastTurn(request.Get("contents").Array(), byModel, func(content gjson.Result) []string {
		var lines []string
		for _, part := range content.Get("parts").Array() {
			if text := part.Get("text"); text.Exists() {
				lines = append(lines, text.Str)
				continue
			}
			result := cmp.Or(part.Get("functionResponse.response").Raw, part.Get("function_response.response").Raw)
			lines = append(lines, cmp.Or(result, binaryPart))
		}
		return lines
	})
}

func geminiReader(a *answer) func(event) {
	// The stream has ended when every candidate seen has its reason.
	choices := choiceSet{}
	return func(e event) {
		a.setModel(e.Get("modelVersion"))
		a.setUsage(geminiUsage(e.Get("usageMetadata")))
		for _, candidate := range elements(e.Get("candidates")) {
			index, reason := candidate.Get("index").Int(), candidate.Get("finishReason").Str
			if reason == "FINISH_REASON_UNSPECIFIED" {
				reason = ""
			}
			choices.note(index, reason != "")
			a.ended = choices.allFinished()
			if index == 0 {
				a.finish = cmp.Or(reason, a.finish)
				readGeminiParts(a, candidate.Get("content.parts"))
			}
		}
		// A blocked prompt has no candidates, and that is the whole answer.
		if e.Get("promptFeedback.blockReason").Str != "" {
			a.finish, a.ended = "content_filter", true
		}
	}
}

func readGeminiParts(a *answer, parts gjson.Result) {
	for _, part := range elements(parts) {
		if name := part.Get("functionCall.name").Str; name != "" {
			a.addTool(name, textOrJSON(part.Get("functionCall.args")))
		} else if !part.Get("thought").Bool() {
			a.text.WriteString(part.Get("text").Str)
		}
	}
}

func geminiUsage(usage gjson.Result) Usage {
	return Usage{
		Input:       count(usage, "promptTokenCount") + count(usage, "toolUsePromptTokenCount"),
		CachedInput: count(usage, "cachedContentTokenCount"),
		Output:      count(usage, "candidatesTokenCount") + count(usage, "thoughtsTokenCount"),
	}
}
