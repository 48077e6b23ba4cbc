package history

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/org/llm-e2e-action/internal/sys/limit"
)

const (
	// MaxSize is the limit on a history's bytes.
	MaxSize limit.MiB = 256
	// maxCells limits the tests times the runs of all legs. It allows 100,000 tests in a full [Window].
	maxCells = 20_000_000
	// A cell has an outcome, a time and a count of tokens, and some have reasons. With a cost in each cell too, this
	// limit comes first, at about 75,000 tests; it stays, so that every release opens the file.
	maxValues = 3*maxCells + maxCells/5
)

var maxContent = limit.JSON{Objects: 1_000_000, Entries: maxValues, Width: 500_000}

// checkSize refuses what would take too much memory to decode.
func checkSize(data []byte) error {
	// The outcomes are a list inside a string, so their commas count too.
	if bytes.Count(data, []byte(",")) > maxValues {
		return fmt.Errorf("it has more values than the limit of %d", maxValues)
	}
	return cmp.Or(MaxSize.Check(int64(len(data))), maxContent.Check(data))
}
