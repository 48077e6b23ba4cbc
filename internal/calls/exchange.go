package calls

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/org/llm-e2e-action/internal/calls/proxy"
	"github.com/org/llm-e2e-action/internal/calls/recording"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// maxBody is how much of a request or a reply is read. The rest is passed on unread.
const maxBody = 32 << 20

// An exchange is one call as it passes through the proxy.
type exchange struct {
	number  int
	route   proxy.Route
	owners  []Owner
	started time.Time
	// tries is how often the SDK says that it has sent this request before. It is empty if the SDK does not say.
	tries string
	// claimed is guarded by the watcher's lock.
	claimed bool

	mu sync.Mutex
	// traffic is nil once the call has ended, and call and digest are then set.
	traffic *traffic
	ended   time.Time
	call    result.Call
	digest  string
}

// traffic is what went over the wire in one call, so far.
type traffic struct {
	method        string
	url           *url.URL
	requestHeader http.Header
	// asked reads the request's body, once.
	asked func() asked
	// credentials are the keys that the request bore, and redactor masks them.
	credentials     []string
	redactor        redact.Redactor
	ownKey, refused bool

	status      int
	replyHeader http.Header
	reply       []byte
	// ending is empty while the call is under way, and err says why it is broken.
	ending recording.Ending
	err    error
}

// repeats reports whether x, which sent the same request as earlier, is a retry of it rather than another test's call.
func (x *exchange) repeats(earlier *exchange) bool {
	earlier.mu.Lock()
	defer earlier.mu.Unlock()
	if len(earlier.owners) == 1 || len(x.owners) == 0 {
		return slices.Equal(x.owners, earlier.owners)
	}
	// Parallel attempts of one test send the same request, so there only the SDK's own word shows a retry.
	sameTest := len(earlier.owners) > 1 && earlier.owners[0].TestID == earlier.owners[1].TestID
	return (x.tries != "" || !sameTest) && x.tries != "0" && x.started.After(earlier.ended)
}

func (w *Watcher) serve(out http.ResponseWriter, r *http.Request, route proxy.Route) {
	x := &exchange{route: route, started: time.Now(), tries: r.Header.Get("X-Stainless-Retry-Count")}
	t := &traffic{
		method: r.Method, requestHeader: r.Header, credentials: credentials(r),
		url: &url.URL{Scheme: route.Scheme, Host: route.Host, Path: r.URL.Path},
	}
	x.traffic, t.redactor = t, w.redactorFor(t.credentials)
	body := readRequest(r)
	t.asked = sync.OnceValue(func() asked { return w.readAsked(t, body) })
	// This is done while the model thinks, and not while the client waits for the end of its answer.
	go t.asked()
	if !w.admit(x) {
		panic(http.ErrAbortHandler)
	}
	defer w.serving.Done()
	w.attribute(x)
	var transport http.RoundTripper
	switch {
	case t.refused:
		transport = refusal{}
	case w.replay != nil:
		transport = w.recorded(x)
	default:
		transport = w.proxy.Transport()
	}
	// Of the encodings that clients offer, only gzip can be read here.
	if offered := r.Header.Get("Accept-Encoding"); strings.Contains(offered, "gzip") {
		r.Header.Set("Accept-Encoding", "gzip")
	} else if offered != "" {
		r.Header.Set("Accept-Encoding", "identity")
	}
	tap := &tap{watcher: w, exchange: x, transport: transport, request: r}
	// Forward panics to break the client's connection.
	defer func() {
		tap.end(recording.ClientLeft, nil)
		if w.recorder != nil {
			w.writing <- struct{}{}
			w.serving.Go(func() {
				w.recorder.Add(w.entry(x, t))
				<-w.writing
			})
		}
	}()
	w.proxy.Forward(out, r, route, tap)
}

// readRequest returns the body, and leaves it in r to be sent on. It does not wait for one that is itself a stream.
func readRequest(r *http.Request) []byte {
	if kind := r.Header.Get("Content-Type"); strings.Contains(kind, "grpc") || strings.Contains(kind, "eventstream") {
		return nil
	}
	var body bytes.Buffer
	body.Grow(int(min(max(r.ContentLength, 0), maxBody)) + bytes.MinRead)
	if _, err := body.ReadFrom(io.LimitReader(r.Body, maxBody)); err != nil {
		panic(http.ErrAbortHandler)
	}
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body.Bytes()), r.Body))
	if body.Len() < maxBody {
		// With these, the transport can use another connection if the provider has just closed an idle one.
		r.ContentLength, r.TransferEncoding = int64(body.Len()), nil
		r.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body.Bytes())), nil }
	}
	return body.Bytes()
}

// credentials returns the keys that a request bears, in any provider's way.
func credentials(r *http.Request) (keys []string) {
	authorization := r.Header.Get("Authorization")
	if _, signed, ok := strings.Cut(authorization, "Credential="); ok {
		authorization, _, _ = strings.Cut(signed, "/")
	}
	for _, key := range []string{
		authorization[strings.IndexByte(authorization, ' ')+1:], r.URL.Query().Get("key"),
		r.Header.Get("X-Api-Key"), r.Header.Get("Api-Key"), r.Header.Get("X-Goog-Api-Key"),
	} {
		if key = strings.TrimSpace(key); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// admit counts a call against the run's limits. It reports false once the run is over.
func (w *Watcher) admit(x *exchange) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return false
	}
	w.serving.Add(1)
	w.exchanges = append(w.exchanges, x)
	x.number = len(w.exchanges)
	t, limits := x.traffic, w.settings
	t.ownKey = slices.ContainsFunc(t.credentials, func(key string) bool { return w.ownKeys[key] })
	t.refused = limits.MaxCalls != nil && w.forwarded >= *limits.MaxCalls || limits.MaxCost != nil && w.spent >= *limits.MaxCost
	if t.refused {
		w.refused++
	} else {
		w.forwarded++
	}
	return true
}

// A refusal answers a call past a limit. No SDK retries status 402.
type refusal struct{}

func (refusal) RoundTrip(r *http.Request) (*http.Response, error) {
	const body = `{"error": {"type": "insufficient_quota", "message": "llm-e2e: this run has reached max-calls or max-cost"}}`
	return &http.Response{
		StatusCode: http.StatusPaymentRequired, Header: http.Header{"Content-Type": {"application/json"}}, Request: r,
		Body: io.NopCloser(strings.NewReader(body)), ContentLength: int64(len(body)),
	}, nil
}

// recorded finds the reply to x in the recording. A request that has none fails to connect, and is never forwarded.
func (w *Watcher) recorded(x *exchange) http.RoundTripper {
	x.mu.Lock()
	t := x.traffic
	body := t.asked().body
	entry := w.replay.Take(t.asked().digest, t.url.Path, x.owners)
	if entry != nil {
		t.ownKey, t.refused = entry.OwnKey, entry.Refused
	}
	x.mu.Unlock()
	who := "outside any test"
	if len(x.owners) > 0 && x.owners[0].Name != "" {
		who = fmt.Sprintf("by %s on attempt %d", x.owners[0].Name, x.owners[0].Attempt)
	}
	switch {
	case entry == nil:
		w.problem(result.Setup, fmt.Sprintf("the recording has no answer to a request %s, so it was not sent: %s %s %s",
			who, t.method, t.url.Path, text.Elide(body, 400)))
	case entry.Response.Body.Omitted != "":
		w.problem(result.Setup,
			fmt.Sprintf("the recording left out the answer to a request %s, since %s", who, entry.Response.Body.Omitted))
	case entry.Digest != t.asked().digest:
		w.warn(fmt.Sprintf("A request %s differs from the recording, and was given the recorded answer: %s",
			who, entry.Difference(body)))
		return entry
	default:
		return entry
	}
	return &recording.Entry{Ending: recording.Broken}
}

// A tap copies a reply as it passes. The copy is made before the client gets the bytes, so whatever a test has seen by
// the time that it ends is known here too.
type tap struct {
	watcher   *Watcher
	exchange  *exchange
	transport http.RoundTripper
	request   *http.Request
	body      io.ReadCloser
}

func (t *tap) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.transport.RoundTrip(r)
	if err != nil {
		t.fail(err)
		return nil, err
	}
	t.exchange.update(func(seen *traffic) { seen.status, seen.replyHeader = response.StatusCode, response.Header.Clone() })
	// A WebSocket is a call without content. Its body is the connection itself, and must not be wrapped.
	if response.StatusCode == http.StatusSwitchingProtocols {
		t.end(recording.Whole, nil)
	} else {
		t.body, response.Body = response.Body, t
	}
	return response, nil
}

func (t *tap) Read(p []byte) (int, error) {
	n, err := t.body.Read(p)
	t.exchange.update(func(seen *traffic) { seen.reply = append(seen.reply, p[:min(n, maxBody-len(seen.reply))]...) })
	if err == io.EOF {
		t.end(recording.Whole, nil)
	} else if err != nil {
		t.fail(err)
	}
	return n, err
}

func (t *tap) Close() error { return t.body.Close() }

func (t *tap) fail(err error) {
	if t.request.Context().Err() != nil {
		t.end(recording.ClientLeft, nil)
	} else {
		t.end(recording.Broken, err)
	}
}

// end describes the call for good, unless it has ended already.
func (t *tap) end(ending recording.Ending, err error) {
	w, x := t.watcher, t.exchange
	x.update(func(seen *traffic) {
		seen.ending, seen.err, x.ended = ending, err, time.Now()
		x.call, x.digest = w.read(x, seen)
		x.traffic = nil
		w.mu.Lock()
		defer w.mu.Unlock()
		w.spent += x.call.Usage().Cost
	})
}

// update changes the traffic of a call that is under way.
func (x *exchange) update(change func(*traffic)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.traffic != nil {
		change(x.traffic)
	}
}
