// Package format reads what was asked and said in the bodies of a model call. It knows OpenAI's chat and Responses
// APIs, Anthropic, Gemini and Ollama, streamed or not. It accepts any bytes, takes time in proportion to their
// length, and returns strings that do not keep the body in memory.
package format

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Request is what a call asked.
type Request struct {
	Model string
	// Prompt is the text of the messages after the assistant's last turn: the user's words or tool results.
	// Images and other binary parts appear as "[image]".
	Prompt string
}

// ToolCall is the model's request that the application run one of its tools.
type ToolCall struct{ Name, Arguments string }

// Usage counts a call's tokens. Input includes those read from and written to the cache, and Output includes
// reasoning. The zero value means that the provider reported none.
type Usage struct{ Input, CachedInput, CacheWrite, Output int }

// Response is what a call answered. Of several choices, it holds the first.
type Response struct {
	Model string
	// Text includes the words of a refusal, and leaves out reasoning that the provider sent apart from the answer.
	Text string
	// Finish is stop, length, tool_calls, content_filter or refusal, or else the provider's word in lower case.
	// It is empty if the provider gave no reason.
	Finish    string
	ToolCalls []ToolCall
	Usage     Usage
	Streamed  bool
	// Complete is true for a whole JSON document, and for a stream that has its end mark.
	Complete bool
	// Error is an error that the provider reported after a successful status. It can be set in a complete response.
	Error string
}

// Known reports whether a URL's path belongs to a format whose text this package reads.
func Known(path string) bool { return formatOf(path) != nil }

// ReadRequest reads the body of a request. For an unknown path it gives only the model.
func ReadRequest(path string, body []byte) Request {
	doc := gjson.Parse(trimStart(string(body)))
	request := Request{Model: detach(cmp.Or(doc.Get("model").Str, modelInPath(path)))}
	if f := formatOf(path); f != nil {
		request.Prompt = detach(f.prompt(doc))
	}
	return request
}

// ReadResponse reads the decompressed body of a 2xx response, which may be cut off anywhere. For an unknown path it
// gives only the model and the usage, and calls the response complete.
func ReadResponse(path string, body []byte) Response {
	text := trimStart(string(body))
	f := formatOf(path)
	if f == nil {
		return readOther(path, text)
	}

	var a answer
	read := f.reader(&a)
	shape := shapeOf(text)
	events := 0
	for e := range shape.events(text) {
		events++
		read(e)
		a.failure = cmp.Or(a.failure, e.reportedError())
	}
	// Another API may share the end of the path. Its stream cannot be judged, so it is not called incomplete.
	foreign := f.commonPath && events > 0 && !a.recognised && a.failure == ""
	if foreign && shape.streamed() {
		return readOther(path, text)
	}

	response := a.response()
	response.Streamed = shape.streamed() || a.awaitsMore
	response.Complete = a.ended || shape.whole() && !a.awaitsMore
	return response
}

// detach returns valid UTF-8 that shares no memory with s, which may be a small part of a large body.
func detach(s string) string { return strings.Clone(strings.ToValidUTF8(s, "\uFFFD")) }
