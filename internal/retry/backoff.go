package retry

import (
	"math/rand/v2"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
)

const (
	firstBackoff = 2 * time.Second
	// Providers count their rate limits by the minute.
	longestBackoff = time.Minute
)

// Backoff doubles with each transient error in a row. The wait is drawn from
// the upper half of that, so tests that failed together do not return together.
func Backoff(attempts []result.Attempt) time.Duration {
	var wait time.Duration
	for i := len(attempts) - 1; i >= 0 && attempts[i].Kind.Transient(); i-- {
		wait = min(max(2*wait, firstBackoff), longestBackoff)
	}
	if wait == 0 {
		return 0
	}
	return wait/2 + rand.N(wait/2)
}
