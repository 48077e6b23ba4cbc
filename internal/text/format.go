package text

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Count writes "1 test" or "2 tests", for nouns whose plural adds an s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Thousands writes a count as 12,345.
func Thousands(n int) string {
	digits := strconv.Itoa(max(0, n))
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Percent writes a fraction in whole percent, and never rounds to 0% or 100%.
func Percent(fraction float64) string {
	switch {
	case fraction > 0 && fraction < 0.005:
		return "under 1%"
	case fraction < 1 && fraction >= 0.995:
		return "over 99%"
	}
	return fmt.Sprintf("%.0f%%", math.Round(100*fraction))
}

// Seconds writes a duration as "40ms", "2.1s", "1m 52s" or "1h 5m".
func Seconds(seconds float64) string {
	whole := int(math.Round(seconds))
	switch {
	case seconds < 0.9995:
		return fmt.Sprintf("%.0fms", 1000*seconds)
	case seconds < 59.95:
		return fmt.Sprintf("%.1fs", seconds)
	case whole < 3600:
		return fmt.Sprintf("%dm %ds", whole/60, whole%60)
	}
	return fmt.Sprintf("%dh %dm", whole/3600, whole%3600/60)
}

// Dollars writes an amount as $12.30, and a small one with two digits that count, as $0.0042.
func Dollars(amount float64) string {
	decimals := 2
	if amount > 0 && amount < 0.1 {
		decimals = min(1-int(math.Floor(math.Log10(amount))), 10)
	}
	written := strconv.FormatFloat(amount, 'f', decimals, 64)
	if decimals > 2 {
		written = strings.TrimSuffix(written, "0")
	}
	return "$" + written
}

// Some names the first few items, and counts the rest.
func Some(items []string) string {
	const shown = 3
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}

// Or writes a list as "a, b or c".
func Or[S ~string](items []S) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = string(item)
	}
	last := max(len(words)-2, 0)
	return strings.Join(append(words[:last:last], strings.Join(words[last:], " or ")), ", ")
}
