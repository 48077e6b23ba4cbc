package validate

import (
	"fmt"
	"strings"
)

// NotGibberish fails an answer that is no language at all.
func NotGibberish() Check {
	return onText("not_gibberish", func(s string) error {
		if len(s) > 5 && strings.Trim(s, s[:1]) == "" {
			return fmt.Errorf("one character repeated: %s", opening(s))
		}
		return nil
	})
}
