// Package provider is a scripted model provider for tests. It speaks OpenAI's chat and Responses APIs, Anthropic's
// Messages, Gemini's generateContent and Ollama's chat and generate, streamed or not, well enough for their SDKs.
// The end of a request's path chooses the format.
//
// A script is a list of replies, separated by commas. Each call takes the next one, and the last one repeats:
//
//	ok, wrong   "Paris is the capital." or "Berlin is the capital."
//	empty       a complete answer with no text
//	length      "Paris is ", ended by the token limit
//	tool        a call of get_weather with {"city":"Paris"}
//	cut         the connection breaks in the middle of the body
//	short       a stream ends early, as well-formed HTTP; without a stream it is like cut
//	error       a stream reports an error after its 200; without a stream it is like 500
//	quota       429 with OpenAI's insufficient_quota
//	400 to 599  that status, with the format's error body
//
// A request that holds a marker such as [[name:429,ok]] follows that script instead, which keeps parallel tests
// apart. Every answer reports 100 tokens in, 40 of them cached, and 20 out, 5 of them reasoning, as far as its format
// can. As at OpenAI, a chat stream reports them only when asked to.
package provider

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
)

// Provider is the handler. Set its fields before it serves; its methods are safe at any time.
type Provider struct {
	// Delay is the wait before each reply, and Gap the wait between the pieces of a stream.
	Delay, Gap time.Duration
	// Gzip compresses bodies that are not streams, for clients that accept it.
	Gzip bool

	mu     sync.Mutex
	script []string
	// taken counts calls by their marker, which is empty for those that follow the provider's script.
	taken map[string]int
	calls int
}

// New returns a provider that follows a script. It panics on an unknown reply.
func New(script string) *Provider {
	p := &Provider{}
	p.SetScript(script)
	return p
}

// SetScript replaces the script and forgets the calls so far. It panics on an unknown reply.
func (p *Provider) SetScript(script string) {
	replies, err := parseScript(script)
	if err != nil {
		panic(err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.script, p.taken, p.calls = replies, map[string]int{}, 0
}

// Calls returns the number of calls that have taken a reply since the script was set.
func (p *Provider) Calls() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.calls
}

func (p *Provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f, ok := formatOf(r.URL.Path)
	if !ok || r.Method != http.MethodPost {
		p.sendJSON(w, r, http.StatusNotFound, openAIError(http.StatusNotFound, ""), false)
		return
	}
	c, err := p.readCall(r)
	if err != nil {
		p.sendJSON(w, r, http.StatusBadRequest, object{"error": object{"message": "provider: " + err.Error()}}, false)
		return
	}
	if !wait(r, p.Delay) {
		return
	}
	streamed := f.streamsByDefault || strings.HasSuffix(r.URL.Path, ":streamGenerateContent")
	if c.Stream != nil {
		streamed = *c.Stream
	}
	switch status := statusOf(c.reply, streamed); {
	case status != http.StatusOK:
		p.sendJSON(w, r, status, f.errorBody(status, c.reply), false)
	case streamed:
		p.sendStream(w, r, f.answer(c), c.reply)
	default:
		p.sendJSON(w, r, status, f.answer(c).whole, c.reply == "cut" || c.reply == "short")
	}
}

// readCall reads a request, and takes its reply from the script.
func (p *Provider) readCall(r *http.Request) (call, error) {
	c := call{url: r.URL}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(body, &c); err != nil {
		return c, err
	}
	c.Model = cmp.Or(c.Model, "mock")
	c.reply, err = p.take(body)
	return c, err
}
