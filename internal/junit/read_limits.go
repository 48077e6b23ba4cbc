package junit

import (
	"bytes"
	"fmt"

	"github.com/org/llm-e2e-action/internal/sys/limit"
)

// The limits on one report. Past any of them it is refused.
const (
	maxDepth    = 100
	maxElements = 2_000_000
	// maxAttributes is for the whole report, and maxTagAttributes for one element.
	maxAttributes, maxTagAttributes = 8_000_000, 10_000
	// A report can stand for more than it holds: a testcase inherits its suite's name, and ours only count their passes.
	maxAttempts = 500_000
)

const maxSize limit.MiB = 128

// checkTags refuses an element with too many attributes, which the decoder would gather before we could count them.
func checkTags(data []byte) error {
	for tag := range bytes.SplitSeq(data, []byte("<")) {
		if len(tag) < maxTagAttributes || tag[0] == '!' {
			continue
		}
		for attributes := 0; ; attributes++ {
			next := bytes.IndexAny(tag, `"'>`)
			if next < 0 || tag[next] == '>' {
				break
			}
			if attributes == maxTagAttributes {
				return fmt.Errorf("an element has more attributes than the limit of %d", maxTagAttributes)
			}
			_, tag, _ = bytes.Cut(tag[next+1:], tag[next:next+1])
		}
	}
	return nil
}

// An extent adds up what the cases of a report stand for.
type extent struct {
	attempts  int
	nameBytes int64
}

func (e *extent) add(suite string, attempts int) {
	e.attempts, e.nameBytes = e.attempts+attempts, e.nameBytes+int64(len(suite))
}

func (e *extent) check() error {
	if e.attempts > maxAttempts {
		return fmt.Errorf("the report has more attempts than the limit of %d; split it", maxAttempts)
	}
	if err := maxSize.Check(e.nameBytes); err != nil {
		return fmt.Errorf("with its suite's name on each testcase, %w", err)
	}
	return nil
}
