package options

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Leg names this job's part of the workflow: comment-key if the user set it,
// and otherwise the job with its matrix values, such as "e2e (model=small)".
func (o Options) Leg(job string) string {
	var matrix map[string]json.RawMessage
	if o.CommentKey != "" && json.Unmarshal([]byte(o.CommentKey), &matrix) != nil {
		return o.CommentKey
	}
	var values []string
	for _, name := range slices.Sorted(maps.Keys(matrix)) {
		values = append(values, name+"="+matrixValue(matrix[name]))
	}
	if len(values) == 0 {
		return job
	}
	return strings.TrimSpace(job + " (" + strings.Join(values, ", ") + ")")
}

func matrixValue(raw json.RawMessage) string {
	var s string
	if json.Unmarshal(raw, &s) == nil {
		return s
	}
	return strings.Join(strings.Fields(string(raw)), "")
}
