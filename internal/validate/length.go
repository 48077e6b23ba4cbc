package validate

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// NotEmpty fails an answer with nothing to read: only white space, invisible
// characters, an ellipsis or an empty code fence.
func NotEmpty() Check {
	return onText("not_empty", func(s string) error {
		switch visible := strings.TrimFunc(s, isInvisible); {
		case s == "":
			return errors.New("the answer is empty")
		case visible == "":
			return fmt.Errorf("the answer is blank: %+q", head(s, 16))
		case len(visible) <= 24 && placeholder().MatchString(visible):
			return fmt.Errorf("the answer is only %s", opening(visible))
		}
		return nil
	})
}

var placeholder = lazy.Compile("^(?:[.…。]{1,4}|\"\\s*\"|''|```\\w*\\s*```)$")

func isInvisible(r rune) bool {
	const brailleBlank = '\u2800'
	return unicode.IsSpace(r) || unicode.IsControl(r) || r == brailleBlank ||
		r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// MinLength fails an answer of fewer than n characters, without the white space around it.
func MinLength(n int) Check {
	const name = "min_length"
	if n < 1 {
		return misconfigured(name, fmt.Errorf("the length is %d; it must be 1 or more", n))
	}
	return onText(name, func(s string) error {
		if got := length(s); got < n {
			return fmt.Errorf("%s, fewer than %d: %s", text.Count(got, "character"), n, opening(s))
		}
		return nil
	})
}

// MaxLength fails an answer of more than n characters, without the white space around it.
func MaxLength(n int) Check {
	const name = "max_length"
	if n < 1 {
		return misconfigured(name, fmt.Errorf("the length is %d; it must be 1 or more", n))
	}
	return onText(name, func(s string) error {
		if got := length(s); got > n {
			return fmt.Errorf("%s, more than %d: %s", text.Count(got, "character"), n, opening(s))
		}
		return nil
	})
}

func length(s string) int {
	return utf8.RuneCountInString(norm.NFC.String(strings.TrimFunc(s, isInvisible)))
}
