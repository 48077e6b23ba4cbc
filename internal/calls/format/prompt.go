package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// binaryPart stands for an image, a sound or a file.
const binaryPart = "[image]"

// lastTurn joins the text of the messages that follow the model's last turn. If the model's turn comes last, the
// caller has begun the answer for it, and the messages before that are the prompt.
func lastTurn(messages []gjson.Result, byModel func(gjson.Result) bool, text func(gjson.Result) []string) string {
	var turn [][]string
	for _, message := range slices.Backward(messages) {
		role := message.Get("role").Str
		if role == "system" || role == "developer" {
			continue
		}
		if !byModel(message) {
			turn = append(turn, text(message))
		} else if len(turn) > 0 {
			break
		}
	}
	slices.Reverse(turn)
	return joinLines(slices.Concat(turn...))
}

func joinLines(lines []string) string {
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// messagesPrompt reads the list of messages that OpenAI's chat, Anthropic and Ollama have in common.
func messagesPrompt(request gjson.Result) string {
	return lastTurn(elements(request.Get("messages")), byAssistant, func(message gjson.Result) []string {
		return append(contentText(message.Get("content"), true), imagesOf(message)...)
	})
}

func byAssistant(message gjson.Result) bool { return message.Get("role").Str == "assistant" }

// contentText reads a string or a list of parts. Tool results hold parts of their own, but only one level deep.
func contentText(content gjson.Result, outermost bool) []string {
	if !content.IsArray() {
		return []string{content.Str}
	}
	var lines []string
	for _, part := range content.Array() {
		switch kind := part.Get("type").Str; {
		case part.Type == gjson.String, part.Get("text").Exists():
			lines = append(lines, cmp.Or(part.Str, part.Get("text").Str))
		case kind == "tool_result", kind == "search_result":
			if outermost {
				lines = append(lines, contentText(part.Get("content"), false)...)
			}
		case part.Get("source.type").Str == "text":
			lines = append(lines, part.Get("source.data").Str)
		default:
			lines = append(lines, binaryPart)
		}
	}
	return lines
}
