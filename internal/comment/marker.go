package comment

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
)

// marker is the hidden first line of a comment. It says which comment this is
// and which run wrote it. Later releases must still be able to parse this form.
type marker struct {
	key    string // from hashKey
	commit string // the pull request's commit that was tested, or "" if unknown
	run    int64  // the workflow run that tested it, or 0 if unknown
}

var (
	// Anchored, since the rest of a comment quotes model text.
	markerPattern = regexp.MustCompile(`\A<!-- llm-e2e key=([0-9a-f]{32}) commit=([\w-]{0,64}) run=(\d{1,19}) -->`)
	commitPattern = regexp.MustCompile(`\A[\w-]{1,64}\z`)
)

func hashKey(key string) string {
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%x", sum[:16])
}

func (m marker) String() string {
	return fmt.Sprintf("<!-- llm-e2e key=%s commit=%s run=%d -->", m.key, m.commit, m.run)
}

func parseMarker(body string) (marker, bool) {
	match := markerPattern.FindStringSubmatch(body)
	if match == nil {
		return marker{}, false
	}
	run, err := strconv.ParseInt(match[3], 10, 64)
	return marker{key: match[1], commit: match[2], run: run}, err == nil
}
