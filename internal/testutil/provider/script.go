package provider

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

var (
	replyPattern  = regexp.MustCompile(`^(ok|wrong|empty|length|tool|cut|short|error|quota|[45]\d\d)$`)
	markerPattern = regexp.MustCompile(`\[\[[\w ./-]*:([\w,]+)\]\]`)
)

func parseScript(script string) ([]string, error) {
	var replies []string
	for reply := range strings.SplitSeq(script, ",") {
		reply = strings.TrimSpace(reply)
		if !replyPattern.MatchString(reply) {
			return nil, fmt.Errorf("unknown reply %q; it must match %s", reply, replyPattern)
		}
		replies = append(replies, reply)
	}
	return replies, nil
}

// take returns the next reply of the script in the body's first marker, or else of the provider's script.
func (p *Provider) take(body []byte) (string, error) {
	match := markerPattern.FindSubmatch(body)
	p.mu.Lock()
	defer p.mu.Unlock()
	marker, script := "", p.script
	if match != nil {
		own, err := parseScript(string(match[1]))
		if err != nil {
			return "", err
		}
		marker, script = string(match[0]), own
	}
	reply := script[min(p.taken[marker], len(script)-1)]
	p.taken[marker]++
	p.calls++
	return reply, nil
}

func statusOf(reply string, streamed bool) int {
	if status, err := strconv.Atoi(reply); err == nil {
		return status
	}
	switch {
	case reply == "quota":
		return http.StatusTooManyRequests
	case reply == "error" && !streamed:
		return http.StatusInternalServerError
	}
	return http.StatusOK
}
