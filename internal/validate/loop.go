package validate

import (
	"fmt"
	"strings"
)

// NoLoop fails an answer that is stuck repeating itself.
func NoLoop() Check {
	return onText("no_loop", func(s string) error {
		if tail := s[max(0, len(s)-60):]; strings.Count(s, tail) > 4 && s != "" {
			return fmt.Errorf("%s repeats", opening(tail))
		}
		return nil
	})
}
