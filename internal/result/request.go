package result

import "strings"

// RequestParts names the parts of a [RequestDigest], in its order, as the reports say them.
var RequestParts = [...]string{"model", "settings", "system prompt", "tools", "first message"}

// A RequestDigest stands for what a call asked, and holds none of its text. It is a short hash of each of
// [RequestParts], with dots between them.
type RequestDigest string

// ChangesFrom names the parts in which d differs from usual. It reports false if either is not a digest.
func (d RequestDigest) ChangesFrom(usual RequestDigest) (parts []string, known bool) {
	if d == "" || usual == "" {
		return nil, false
	}
	now, before := strings.Split(string(d), "."), strings.Split(string(usual), ".")
	if len(now) != len(RequestParts) || len(before) != len(RequestParts) {
		return nil, false
	}
	for i, part := range RequestParts {
		if now[i] != before[i] {
			parts = append(parts, part)
		}
	}
	return parts, true
}

// FirstRequest is the digest of the attempt's first request for an answer. It is empty if there was none, or if that
// call was shared with other attempts that ran at the same time.
func (a Attempt) FirstRequest() RequestDigest {
	for _, call := range a.Calls {
		switch {
		case call.Request == "":
		case call.Among > 1:
			return ""
		case !call.Shared:
			return call.Request
		}
	}
	return ""
}
