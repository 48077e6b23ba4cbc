package provider

import (
	"encoding/json"
	"maps"
	"net/url"
	"strings"
)

// Every format reports these, by its own rules of what includes what.
const (
	inputTokens, cachedTokens     = 100, 40
	outputTokens, reasoningTokens = 20, 5
)

const toolName, toolArguments = "get_weather", `{"city":"Paris"}`

// A wireFormat writes the answers and the errors of one API.
type wireFormat struct {
	answer           func(call) answer
	errorBody        func(status int, reply string) object
	streamsByDefault bool
}

func formatOf(path string) (wireFormat, bool) {
	ends := func(suffix string) bool { return strings.HasSuffix(path, suffix) }
	switch {
	case ends("/chat/completions"):
		return wireFormat{answer: chatAnswer, errorBody: openAIError}, true
	case ends("/responses"):
		return wireFormat{answer: responsesAnswer, errorBody: openAIError}, true
	case ends("/messages"):
		return wireFormat{answer: anthropicAnswer, errorBody: anthropicError}, true
	case geminiPath.MatchString(path):
		return wireFormat{answer: geminiAnswer, errorBody: geminiError}, true
	case ends("/api/chat"), ends("/api/generate"):
		return wireFormat{answer: ollamaAnswer, errorBody: ollamaError, streamsByDefault: true}, true
	}
	return wireFormat{}, false
}

// A call is what matters of a request, with the reply that the script gave it.
type call struct {
	Model         string `json:"model"`
	Stream        *bool  `json:"stream"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`

	url   *url.URL
	reply string
}

// words returns the answer's text in the pieces in which it is streamed.
func (c call) words() []string {
	switch c.reply {
	case "empty", "tool":
		return nil
	case "length":
		return []string{"Paris ", "is "}
	case "wrong":
		return []string{"Berlin ", "is ", "the ", "capital."}
	}
	return []string{"Paris ", "is ", "the ", "capital."}
}

func (c call) text() string { return strings.Join(c.words(), "") }

// finish chooses among a format's words for why an answer ended.
func (c call) finish(stop, length, tool string) string {
	switch c.reply {
	case "length":
		return length
	case "tool":
		return tool
	}
	return stop
}

// An answer is one reply, both whole and as a stream.
type answer struct {
	whole object
	// A healthy stream is content and then ending. A broken one stops before the last piece of content, and one that
	// reports an error sends failure there.
	content, ending []string
	failure         string
	// streamType is empty for server-sent events.
	streamType string
}

type object map[string]any

// with returns a copy of o that also has the given fields.
func (o object) with(fields object) object {
	joined := maps.Clone(o)
	maps.Copy(joined, fields)
	return joined
}

func encode(value object) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func dataEvent(value object) string { return "data: " + encode(value) + "\n\n" }

func namedEvent(kind string, fields object) string {
	return "event: " + kind + "\n" + dataEvent(object{"type": kind}.with(fields))
}
