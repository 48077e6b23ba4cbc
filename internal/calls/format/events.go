package format

import (
	"cmp"
	"encoding/json"
	"io"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmaxmax/go-sse"
)

// An event is one whole JSON object of a body, or the data of a server-sent event that is not JSON.
type event struct {
	gjson.Result
	// name is the type of a server-sent event.
	name string
	// plain is data that is not JSON, such as OpenAI's [DONE].
	plain string
}

// kind returns the event's type, which some servers give only in its data and some only in its name.
func (e event) kind() string { return cmp.Or(e.Get("type").Str, e.name) }

// A shape is the way in which a body holds its events.
type shape int

const (
	cutDocument shape = iota // This includes an empty body, and text that is in no known shape.
	document
	jsonLines
	cutArray
	array
	serverSent
)

func (s shape) streamed() bool { return s != cutDocument && s != document }
func (s shape) whole() bool    { return s == document || s == array }

func shapeOf(body string) shape {
	switch {
	case strings.HasPrefix(body, "{"):
		end := valueEnd(body)
		if end < 0 {
			return cutDocument
		}
		if strings.HasPrefix(trimStart(body[end:]), "{") {
			return jsonLines
		}
		return document
	case strings.HasPrefix(body, "["):
		if valueEnd(body) < 0 {
			return cutArray
		}
		return array
	case json.Valid([]byte(body)):
		return document
	}
	for _, field := range []string{"data:", "event:", "id:", "retry:", ":"} {
		if strings.HasPrefix(body, field) || strings.Contains(body, "\n"+field) {
			return serverSent
		}
	}
	return cutDocument
}

// events yields the events of a body. An object that is cut off is left out.
func (s shape) events(body string) iter.Seq[event] {
	return func(yield func(event) bool) {
		if s != serverSent {
			if s != cutDocument {
				yieldObjects(strings.TrimPrefix(body, "["), "", yield)
			}
			return
		}
		// The reader drops a last line that has no line end, although some servers end a healthy stream so.
		// With the ends added, a last event counts exactly if its JSON is whole.
		input := io.MultiReader(strings.NewReader(body), strings.NewReader("\n\n"))
		for e, err := range sse.Read(input, &sse.ReadConfig{MaxEventSize: len(body) + 16}) {
			if err != nil || !yieldObjects(e.Data, e.Type, yield) {
				return
			}
		}
	}
}

// yieldObjects yields the objects that text starts with, and then any plain text after them. One server-sent event
// holds several if the server left out the blank lines. The result is false once yield has returned false.
func yieldObjects(text, name string, yield func(event) bool) bool {
	for {
		text = strings.TrimLeft(text, " \t\r\n,")
		if !strings.HasPrefix(text, "{") {
			return text == "" || yield(event{name: name, plain: strings.TrimSpace(text)})
		}
		end := valueEnd(text)
		if end < 0 {
			return true
		}
		if !yield(event{Result: gjson.Parse(text[:end]), name: name}) {
			return false
		}
		text = text[end:]
	}
}

// valueEnd returns the length of the object or array that text starts with, or -1 if it is cut off. It only matches
// brackets, because servers in Python write NaN and Infinity, which a strict parser refuses and their clients accept.
func valueEnd(text string) int {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
			if c == '\\' {
				i++
			}
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// trimStart removes a byte order mark, and the white space that gateways send to keep a connection open.
func trimStart(body string) string { return strings.TrimLeft(body, "\uFEFF \t\r\n") }

// elements returns the elements of an array, and nothing for any other value.
func elements(value gjson.Result) []gjson.Result {
	if !value.IsArray() {
		return nil
	}
	return value.Array()
}

// textOrJSON returns the content of a string, and the JSON of any other value but null.
func textOrJSON(value gjson.Result) string {
	if value.Type == gjson.String || value.Type == gjson.Null {
		return value.Str
	}
	return value.Raw
}
