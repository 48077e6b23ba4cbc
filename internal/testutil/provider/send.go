package provider

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// sendJSON sends a whole body, or if cut is true half of it. It ignores errors in writing, as a client may leave.
func (p *Provider) sendJSON(w http.ResponseWriter, r *http.Request, status int, value object, cut bool) {
	body := []byte(encode(value))
	w.Header().Set("Content-Type", "application/json")
	if status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		// OpenAI's and Anthropic's SDKs obey this, which keeps their retries quick.
		w.Header().Set("Retry-After-Ms", "10")
	}
	if p.Gzip && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		var packed bytes.Buffer
		zipper := gzip.NewWriter(&packed)
		_, _ = zipper.Write(body)
		_ = zipper.Close()
		body = packed.Bytes()
		w.Header().Set("Content-Encoding", "gzip")
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	if cut {
		_, _ = w.Write(body[:len(body)/2])
		breakOff(w)
	}
	_, _ = w.Write(body)
}

func (p *Provider) sendStream(w http.ResponseWriter, r *http.Request, a answer, reply string) {
	pieces := slices.Concat(a.content, a.ending)
	switch reply {
	case "cut", "short":
		pieces = pieces[:len(a.content)-1]
	case "error":
		pieces = append(pieces[:len(a.content)-1], a.failure)
	}
	w.Header().Set("Content-Type", cmp.Or(a.streamType, "text/event-stream"))
	for i, piece := range pieces {
		if i > 0 && !wait(r, p.Gap) {
			return
		}
		_, _ = io.WriteString(w, piece)
		_ = http.NewResponseController(w).Flush()
	}
	if reply == "cut" {
		breakOff(w)
	}
}

// breakOff sends what was written, and then has the server close the connection, or reset the stream under HTTP/2.
func breakOff(w http.ResponseWriter) {
	_ = http.NewResponseController(w).Flush()
	panic(http.ErrAbortHandler)
}

// wait returns false if the client left first.
func wait(r *http.Request, d time.Duration) bool {
	if d <= 0 {
		return true
	}
	select {
	case <-time.After(d):
		return true
	case <-r.Context().Done():
		return false
	}
}
