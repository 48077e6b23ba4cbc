package recording

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
	"github.com/org/llm-e2e-action/internal/sys/delay"
	"github.com/org/llm-e2e-action/internal/sys/limit"
	"github.com/org/llm-e2e-action/internal/text"
)

// A Recording answers requests as an earlier run's provider did. Each entry answers once. It is safe for concurrent use.
type Recording struct {
	Setting Setting
	// Hosts are the HTTPS hosts that were called.
	Hosts []string
	// Tests holds those that called the model.
	Tests map[result.TestID]retry.Recorded

	mu     sync.Mutex
	unused []*Entry
}

// Read opens a calls.har.
func Read(path string) (*Recording, error) {
	// An editor may have indented the file, or saved it as UTF-16.
	data, err := limit.MiB(2 * sizeLimit >> 20).ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parse(data)
}

// maxContent leaves room for the 200,000 or so short calls that fit in a recording.
var maxContent = limit.JSON{Objects: 4_000_000, Entries: 4_000_000, Width: 250_000}

func parse(data []byte) (*Recording, error) {
	var har struct {
		Log struct {
			Creator struct{ Name, Version string }
			Setting Setting          `json:"_setting"`
			Tests   []retry.Recorded `json:"_tests"`
			Entries []*Entry
		}
	}
	data, err := text.Decode(data)
	if err = cmp.Or(err, maxContent.Check(data)); err != nil {
		return nil, err
	}
	err = json.Unmarshal(data, &har)
	switch fileVersion, _ := strconv.Atoi(har.Log.Creator.Version); {
	case har.Log.Creator.Name == creator && fileVersion > version:
		return nil, fmt.Errorf("it has format version %d, and this release reads up to %d; use a newer llm-e2e",
			fileVersion, version)
	case err != nil:
		return nil, fmt.Errorf("it is not a whole HAR file: %w", err)
	case har.Log.Creator.Name != creator:
		return nil, errors.New("llm-e2e did not write it; use the calls.har of a run with model-calls: record")
	}
	r := &Recording{Setting: har.Log.Setting, Tests: map[result.TestID]retry.Recorded{}, unused: har.Log.Entries}
	for _, test := range har.Log.Tests {
		r.Tests[test.TestID] = test
	}
	for i, entry := range r.unused {
		entry = cmp.Or(entry, &Entry{})
		address, err := url.Parse(entry.Request.URL)
		if status := entry.Response.Status; err != nil || entry.Digest == "" || status != 0 && (status < 100 || status > 999) {
			return nil, fmt.Errorf("entry %d is not a call that llm-e2e recorded", i+1)
		}
		if address.Scheme == "https" {
			r.Hosts = append(r.Hosts, address.Hostname())
		}
	}
	slices.Sort(r.Hosts)
	r.Hosts = slices.Compact(r.Hosts)
	slices.SortStableFunc(r.unused, func(a, b *Entry) int { return cmp.Compare(a.Number, b.Number) })
	return r, nil
}

// Take returns the entry that answers a request, or nil. That is the earliest with the same digest, by preference from
// the same attempt, or else the same test. Failing that it is the same attempt's next call to the same path, since real
// prompts hold dates and ids.
func (r *Recording) Take(digest, path string, owners []Owner) *Entry {
	const none, sameAttemptOnly, sameDigest, sameTest, sameAttempt = 0, 1, 2, 3, 4
	r.mu.Lock()
	defer r.mu.Unlock()
	best, bestFit := -1, none
	for i, entry := range r.unused {
		fit := none
		switch inTest, inAttempt := entry.madeBy(owners); {
		case entry.Digest == digest && inAttempt:
			fit = sameAttempt
		case entry.Digest == digest && inTest:
			fit = sameTest
		case entry.Digest == digest:
			fit = sameDigest
		case bestFit == none && inAttempt && entry.path() == path:
			fit = sameAttemptOnly
		}
		if fit > bestFit {
			best, bestFit = i, fit
		}
		if fit == sameAttempt {
			break
		}
	}
	if best < 0 {
		return nil
	}
	entry := r.unused[best]
	r.unused = slices.Delete(r.unused, best, best+1)
	return entry
}

// madeBy reports whether one of owners could have made the call. Calls outside any test count as one attempt.
func (e *Entry) madeBy(owners []Owner) (inTest, inAttempt bool) {
	inAttempt = len(owners) == 0 && len(e.Owners) == 0
	for _, recorded := range e.Owners {
		inAttempt = inAttempt || slices.Contains(owners, recorded)
		inTest = inTest || slices.ContainsFunc(owners, func(o Owner) bool { return o.TestID == recorded.TestID })
	}
	return inTest, inAttempt
}

func (e *Entry) path() string {
	address, _ := url.Parse(e.Request.URL)
	return address.Path
}

var errBroken = errors.New("the connection failed in the recorded run")

// RoundTrip gives the recorded reply, and ends it as it ended then.
func (e *Entry) RoundTrip(r *http.Request) (*http.Response, error) {
	end := ending{r.Context(), e}
	if e.Response.Status == 0 {
		_, err := end.Read(nil)
		return nil, err
	}
	header := http.Header{}
	for _, h := range e.Response.Headers {
		if slices.Contains(keptHeaders, h.Name) {
			header.Set(h.Name, h.Value)
		}
	}
	body := io.NopCloser(io.MultiReader(e.Response.Body.reader(), end))
	return &http.Response{StatusCode: e.Response.Status, Header: header, Body: body, ContentLength: -1, Request: r}, nil
}

// An ending is a reader with no data, whose error is the way that an entry's reply ended.
type ending struct {
	ctx   context.Context
	entry *Entry
}

func (e ending) Read([]byte) (int, error) {
	if e.entry.Ending == ClientLeft {
		// The client is given the time to leave again.
		delay.Sleep(e.ctx, time.Duration(e.entry.Milliseconds)*time.Millisecond+2*time.Second)
	}
	if e.entry.Ending == Whole && e.entry.Response.Status != 0 {
		return 0, io.EOF
	}
	return 0, errBroken
}

// Difference shows where a request's body departs from the recorded one.
func (e *Entry) Difference(body string) string {
	const context, shown = 40, 160
	then := e.Request.Body.Text
	if e.Request.Body.Omitted != "" || e.Request.Body.Encoding != "" {
		return "the recording does not hold its text"
	}
	start, end := 0, 0
	for start < min(len(then), len(body)) && then[start] == body[start] {
		start++
	}
	for end < min(len(then), len(body))-start && then[len(then)-1-end] == body[len(body)-1-end] {
		end++
	}
	excerpt := func(s string) string {
		from, to := text.RuneStart(s, max(start-context, 0)), text.RuneStart(s, min(len(s)-end+context, len(s)))
		return text.Ellipsis[:min(from, 1)*len(text.Ellipsis)] + text.Elide(s[from:to], shown+2*context)
	}
	return fmt.Sprintf("it was %s and is now %s", excerpt(then), excerpt(body))
}
