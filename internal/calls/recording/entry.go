// Package recording keeps a run's model calls as calls.har, and answers from such a file. The format is HAR 1.2, which
// browsers open; fields that start with an underscore are ours.
package recording

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/org/llm-e2e-action/internal/result"
)

// An Owner is an attempt that was running when a call was made. Attempt counts from 1.
type Owner struct {
	result.TestID
	Attempt int `json:"attempt"`
}

// An Ending says how the provider's reply ended on the wire.
type Ending string

// A reply is Whole if it ended as HTTP should, even if the answer in it did not.
const (
	Whole      Ending = "whole"
	Broken     Ending = "broken"
	ClientLeft Ending = "client_left"
)

// An Entry is one call. Its bodies are masked and decompressed.
type Entry struct {
	Started      time.Time `json:"startedDateTime"`
	Milliseconds float64   `json:"time"`
	Request      Request   `json:"request"`
	Response     Response  `json:"response"`
	Cache        struct{}  `json:"cache"`
	Timings      struct {
		Send    float64 `json:"send"`
		Wait    float64 `json:"wait"`
		Receive float64 `json:"receive"`
	} `json:"timings"`

	// Number gives the order in which the calls began. Entries are written as they end.
	Number int     `json:"_number"`
	Owners []Owner `json:"_owners,omitempty"`
	// Digest stands for the method, the path and the body, also where the body was left out.
	Digest string `json:"_digest"`
	Ending Ending `json:"_ending"`
	// OwnKey says that the request bore one of the job's keys, and Refused that it went past a limit of the run.
	OwnKey  bool `json:"_own_key,omitempty"`
	Refused bool `json:"_refused,omitempty"`
}

// A Request is the client's half of an [Entry].
type Request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Message
	Query []Header `json:"queryString"`
	Body  Body     `json:"postData"`
}

// A Response is the provider's half of an [Entry]. Status is 0 if none came.
type Response struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
	Message
	Body     Body   `json:"content"`
	Redirect string `json:"redirectURL"`
}

// A Message holds what HAR asks of both halves.
type Message struct {
	Version     string   `json:"httpVersion"`
	Headers     []Header `json:"headers"`
	Cookies     []Header `json:"cookies"`
	HeadersSize int      `json:"headersSize"`
	BodySize    int      `json:"bodySize"`
}

// A Header is one name with its value.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// keptHeaders are all that a replay needs, and a request's id for the provider's support. None can hold a key.
var keptHeaders = []string{
	"Anthropic-Version", "Content-Type", "Request-Id", "Retry-After", "Retry-After-Ms", "X-Request-Id", "X-Should-Retry",
	"X-Stainless-Retry-Count",
}

// NewMessage keeps the listed headers and no others.
func NewMessage(header http.Header) Message {
	message := Message{Version: "HTTP/1.1", Headers: []Header{}, Cookies: []Header{}, HeadersSize: -1, BodySize: -1}
	for _, name := range keptHeaders {
		if value := header.Get(name); value != "" {
			message.Headers = append(message.Headers, Header{name, value})
		}
	}
	return message
}

// A Body is the content of a request or a response.
type Body struct {
	Size     int    `json:"size"`
	Type     string `json:"mimeType"`
	Text     string `json:"text"`
	Encoding string `json:"encoding,omitempty"`
	// Omitted says why Text was left out.
	Omitted string `json:"comment,omitempty"`
}

// maxBody is the longest body that is kept.
const maxBody = 8 << 20

// NewBody keeps content unless it is too long.
func NewBody(content string, header http.Header) Body {
	body := Body{Size: len(content), Type: header.Get("Content-Type"), Text: content}
	switch {
	case len(content) > maxBody:
		body.Omit(fmt.Sprintf("it is over the limit of %d MiB", maxBody>>20))
	case !utf8.ValidString(content):
		body.Text, body.Encoding = base64.StdEncoding.EncodeToString([]byte(content)), "base64"
	}
	return body
}

// Omit leaves the content out, and says why.
func (b *Body) Omit(why string) { b.Text, b.Encoding, b.Omitted = "", "", why }

func (b Body) reader() io.Reader {
	if b.Encoding == "base64" {
		return base64.NewDecoder(base64.StdEncoding, strings.NewReader(b.Text))
	}
	return strings.NewReader(b.Text)
}

// Setting is what a replay needs of the recorded run's environment. It holds no secret.
type Setting struct {
	// Keys names the providers' key variables that were set.
	Keys []string `json:"keys,omitempty"`
	// BaseURLs holds the variables that named a model's base URL.
	BaseURLs map[string]string `json:"base_urls,omitempty"`
}
