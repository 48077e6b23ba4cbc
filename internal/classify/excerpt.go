package classify

import (
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// after returns what follows the first marker in s, or nothing.
func after(s, marker string) string {
	_, rest, _ := strings.Cut(s, marker)
	return rest
}

// shorten puts s on one line and cuts its middle, since what a check wanted comes after the answer that it quotes.
func shorten(s string, limit int) string { return text.Elide(text.OneLine(s), limit) }

// captured returns the groups of the first match that are not empty.
func captured(pattern lazy.Regexp, s string) []string {
	var groups []string
	for i, group := range pattern().FindStringSubmatch(s) {
		if i > 0 && group != "" {
			groups = append(groups, group)
		}
	}
	return groups
}

// searchedBytes is how much of a check's message is searched. The middle of a longer one is only operand.
const searchedBytes = 820

// firstNumber returns the number that the first match of pattern captured, or 0.
func firstNumber(pattern lazy.Regexp, s string) int {
	for _, group := range pattern().FindStringSubmatch(s) {
		if number, err := strconv.Atoi(group); err == nil {
			return number
		}
	}
	return 0
}
