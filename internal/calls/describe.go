package calls

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/org/llm-e2e-action/internal/calls/format"
	"github.com/org/llm-e2e-action/internal/calls/recording"
	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/validate"
)

// describe returns a call as the reports get it, and the digest of its request. Of a call that is under way it says
// what has been seen so far.
func (w *Watcher) describe(x *exchange) (result.Call, string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.traffic != nil {
		return w.read(x, x.traffic)
	}
	call := x.call
	call.ToolCalls, call.Checks = slices.Clone(call.ToolCalls), slices.Clone(call.Checks)
	return call, x.digest
}

// asked is what a request says. Its body is masked.
type asked struct {
	format.Request
	body string
	// digest leaves out the host, since a model on loopback has another port in a replay.
	digest string
	parts  result.RequestDigest
}

func (w *Watcher) readAsked(t *traffic, body []byte) asked {
	masked, hash := w.mask(t, body), sha256.New()
	_, _ = io.WriteString(hash, t.method+" "+t.url.Path+"\n"+masked)
	digest := fmt.Sprintf("%x", hash.Sum(nil)[:16])
	return asked{format.ReadRequest(t.url.Path, body), masked, digest, format.Digest(t.url.Path, masked)}
}

func (w *Watcher) read(x *exchange, t *traffic) (result.Call, string) {
	call := result.Call{
		Endpoint: t.method + " " + t.url.Host + t.url.Path, Status: t.status, Refused: t.refused,
		Seconds: time.Since(x.started).Round(time.Millisecond).Seconds(),
	}
	request := t.asked().Request
	if !call.IsLookup() {
		call.Request = t.asked().parts
	}
	body, readable := t.decodedReply()
	// A reply that cannot be read is taken as it comes.
	reply := format.Response{Complete: t.ending == recording.Whole}
	switch hasAnswer := t.method == http.MethodPost && t.status == http.StatusOK && format.Known(t.url.Path); {
	case !call.Accepted():
		reply.Error = format.ErrorMessage(body)
	case readable && hasAnswer:
		reply = format.ReadResponse(t.url.Path, body)
		call.Checks = basicWarnings(reply)
	case readable && t.method == http.MethodPost:
		reply = format.ReadResponse(t.url.Path, body)
		reply.Complete, reply.Error = t.ending == recording.Whole, ""
	}
	call.Fault, call.Error = classify.Call(classify.CallFacts{
		Status: t.status, OwnKey: t.ownKey, Refused: t.refused, Broken: t.ending == recording.Broken, NetworkError: t.err,
		Ended: t.ending == recording.Whole, Complete: reply.Complete, Streamed: reply.Streamed, Reported: reply.Error,
	})
	call.Model, call.Finish = cmp.Or(reply.Model, request.Model), reply.Finish
	call.InputTokens, call.CachedTokens, call.OutputTokens = reply.Usage.Input, reply.Usage.CachedInput, reply.Usage.Output
	if cost, known := w.settings.Prices.Cost(t.url.Hostname(), []string{reply.Model, request.Model}, reply.Usage); known &&
		call.Tokens().Total() > 0 {
		call.Cost = &cost
	}
	if w.settings.Mode == result.Observe {
		for i := range call.Checks {
			call.Checks[i].Reason = ""
		}
	} else {
		addText(&call, request, reply)
	}
	w.fit(&call, t)
	return call, t.asked().digest
}

func addText(call *result.Call, request format.Request, reply format.Response) {
	call.Prompt, call.Answer = request.Prompt, reply.Text
	for _, tool := range reply.ToolCalls {
		call.ToolCalls = append(call.ToolCalls, result.ToolCall(tool))
	}
	if reply.Error != "" && call.Error != "" && !call.Refused {
		call.Error += ": " + reply.Error
	}
}

var basic = validate.Basic()

// basicWarnings checks a final answer. One that calls a tool need not say anything.
func basicWarnings(reply format.Response) (warnings []result.Check) {
	// A reply without a finish, such as Ollama's to a request that only loads the model, holds no answer.
	if !reply.Complete || reply.Error != "" || len(reply.ToolCalls) > 0 || reply.Finish == "" && reply.Text == "" {
		return nil
	}
	for _, finding := range basic(context.Background(), validate.Answer{Text: reply.Text}) {
		if !finding.Passed {
			warnings = append(warnings, result.Check{Name: finding.Name, Reason: finding.Reason})
		}
	}
	return warnings
}

// Once the calls of a run hold totalTextLimit bytes, each further text is cut to shortLimits.
const totalTextLimit = 16 << 20

var shortLimits = result.Limits{result.Line: 256, result.Answer: 256}

// fit masks the call's texts, and then shortens them.
func (w *Watcher) fit(call *result.Call, t *traffic) {
	w.mu.Lock()
	limits := result.UsualLimits
	if w.keptBytes > totalTextLimit {
		limits = shortLimits
	}
	w.mu.Unlock()
	for i, check := range call.Checks {
		call.Checks[i].Reason = w.redactor.Excerpt(check.Reason, call.Answer)
	}
	kept := 0
	result.EachText(call, func(s string, form result.Form) string {
		// Cleaning a long prompt whole would hold up the reply.
		s = limits.Cut(w.mask(t, []byte(text.Clean(text.HeadTail(s, 4*limits[form])))), form)
		kept += len(s)
		return s
	})
	w.mu.Lock()
	defer w.mu.Unlock()
	w.keptBytes += kept
}

// redactorFor keeps the redactor for each set of credentials, since a run has few and they are slow to make.
func (w *Watcher) redactorFor(credentials []string) redact.Redactor {
	key := strings.Join(credentials, "\n")
	redactor, known := w.redactors.Load(key)
	if !known {
		redactor, _ = w.redactors.LoadOrStore(key, redact.New(nil, credentials...))
	}
	return redactor.(redact.Redactor)
}

// mask also removes the request's own key, which the tests may have read from a file.
func (w *Watcher) mask(t *traffic, content []byte) string {
	return t.redactor.String(w.redactor.String(string(content)))
}

// decodedReply returns as much of the reply as has come. It is not readable if that is too long, or in an unknown encoding.
func (t *traffic) decodedReply() (body []byte, readable bool) {
	switch strings.ToLower(t.replyHeader.Get("Content-Encoding")) {
	case "", "identity":
		body = t.reply
	case "gzip":
		if reader, err := gzip.NewReader(bytes.NewReader(t.reply)); err == nil {
			body, _ = io.ReadAll(io.LimitReader(reader, maxBody))
		}
	default:
		return nil, false
	}
	return body, max(len(body), len(t.reply)) < maxBody
}

// entry is a call that has ended, for calls.har. The query is left out, since Gemini takes its key there.
func (w *Watcher) entry(x *exchange, t *traffic) recording.Entry {
	body, readable := t.decodedReply()
	entry := recording.Entry{
		Started: x.started.UTC(), Milliseconds: 1000 * x.call.Seconds, Number: x.number, Owners: slices.Clone(x.owners),
		Digest: x.digest, Ending: t.ending, OwnKey: t.ownKey, Refused: t.refused,
		Request: recording.Request{Method: t.method, URL: t.url.String(), Message: recording.NewMessage(t.requestHeader)},
		Response: recording.Response{
			Status: t.status, StatusText: http.StatusText(t.status), Message: recording.NewMessage(t.replyHeader),
		},
	}
	w.redactor.Texts(&entry)
	masked := w.mask(t, body)
	entry.Request.Body = recording.NewBody(t.asked().body, t.requestHeader)
	entry.Response.Body = recording.NewBody(masked, t.replyHeader)
	// A stream gives a secret in pieces, which only the joined answer shows.
	joined := format.ReadResponse(t.url.Path, []byte(masked))
	said := fmt.Sprint(joined.Text, joined.ToolCalls)
	switch {
	case !readable:
		entry.Response.Body.Omit("it is too long, or in an encoding other than gzip")
	case t.status == http.StatusSwitchingProtocols:
		entry.Response.Body.Omit("it is a WebSocket")
	case w.mask(t, []byte(said)) != said:
		entry.Response.Body.Omit("the model's answer holds a secret")
	}
	return entry
}
