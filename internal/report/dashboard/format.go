package dashboard

import (
	"fmt"
	"math"
	"strings"

	"github.com/org/llm-e2e-action/internal/gate"
	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/text"
)

// nameLimit is the most bytes shown of a name.
const nameLimit = 200

// name fits untrusted text on one line. The template escapes it.
func name(s string) string { return text.Line(s, nameLimit) }

// compact writes an amount as 950, 12.5k or 3.2M.
func compact(amount float64) string {
	switch {
	case amount >= 999_950:
		return fmt.Sprintf("%gM", math.Round(amount/1e5)/10)
	case amount >= 999.5:
		return fmt.Sprintf("%gk", math.Round(amount/100)/10)
	}
	return fmt.Sprintf("%.0f", amount)
}

// roundSeconds is [text.Seconds] without the zeros that clutter an axis.
func roundSeconds(seconds float64) string {
	if seconds == 0 {
		return "0"
	}
	return strings.NewReplacer(" 0s", "", " 0m", "", ".0s", "s").Replace(text.Seconds(seconds))
}

func outOf(part, whole int) string { return text.Thousands(part) + " of " + text.Thousands(whole) }

func countAndShare(part, whole int) string {
	return text.Thousands(part) + " · " + text.Percent(share(part, whole))
}

// interval rounds outwards, so that it never claims more than the record does.
func interval(record history.Counts) string {
	const floatNoise = 1e-9
	low, high := gate.Interval(record)
	return fmt.Sprintf("%.0f–%.0f%%", math.Floor(100*low+floatNoise), math.Ceil(100*high-floatNoise))
}

// period names the n latest runs.
func period(n int) string {
	if n == 1 {
		return "the only run"
	}
	return fmt.Sprintf("the last %d runs", n)
}
