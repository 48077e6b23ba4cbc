package validate

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// NotGibberish fails an answer that is no language at all: one character repeated, keyboard mash, random letters,
// symbols, tokens or words, or text in the wrong encoding. Code is left out, and one odd word fails nothing.
func NotGibberish() Check { return onText("not_gibberish", findGibberish) }

// tailBytes is how much of an answer's end is also checked alone: a model that slips into noise rarely recovers.
const tailBytes = 600

func findGibberish(s string) error {
	prose := strings.TrimSpace(withoutCode(s))
	for _, rule := range []struct {
		finds func(string) bool
		what  string
	}{
		{isBinary, "bytes that are not text"},
		{isMojibake, "UTF-8 that was decoded as another encoding"},
		{isDoubleByteAsLatin, "Chinese, Japanese or Korean that was decoded as Latin-1"},
		{hasLostLetters, "replacement characters for letters, as from a wrong encoding"},
		{isQuestionMarks, "question marks for letters, as from a wrong encoding"},
		{isRepeatedUnit, "the same characters over and over"},
		{isKeyboardMash, "keyboard mash"},
		{isBrokenUpMash, "keyboard mash"},
		{isRandomLetters, "letters in an order that no language has"},
		{isRandomSymbols, "random characters"},
		{isTokenSoup, "fragments of many scripts, as from too high a temperature"},
		{isWordSalad, "words without sentences"},
	} {
		if rule.finds(prose) {
			return fmt.Errorf("%s: %s", rule.what, opening(prose))
		}
	}
	if len(prose) > tailBytes {
		if end := lastBytes(prose, tailBytes); isTokenSoup(end) || isWordSalad(end) {
			return fmt.Errorf("it ends in random words, as from too high a temperature: %s", opening(end))
		}
	}
	return nil
}

func isBinary(s string) bool {
	const escape = 0x1b
	bad, all := 0, 0
	for _, r := range s {
		all++
		if r == utf8.RuneError || r < ' ' && r != escape && !unicode.IsSpace(r) {
			bad++
		}
	}
	return bad >= 3 && 12*bad > all
}

// isRepeatedUnit finds a few characters repeated. Numbers, emoji and ideographs are exempt: they repeat in real text.
func isRepeatedUnit(s string) bool {
	if len(s) > 1000 || strings.ContainsFunc(s, func(r rune) bool { return unicode.IsDigit(r) || r > '…' && r != '。' }) {
		return false
	}
	runes := []rune(strings.TrimSuffix(strings.ToLower(s), "."))
	for period := 1; period <= 8; period++ {
		if len(runes) >= max(5, period+3)*period && slices.Equal(runes[period:], runes[:len(runes)-period]) {
			return true
		}
	}
	return false
}

// isRandomSymbols tells noise from formulas and regular expressions by its
// changes of case, and from base64 and keys by its many kinds of symbol.
func isRandomSymbols(s string) bool {
	var seen [utf8.RuneSelf]bool
	var visible, symbols, kinds, pairs, flips int
	var previous byte
	for i := range len(s) {
		c := s[i]
		switch {
		case isASCIILetter(c) && isASCIILetter(previous):
			pairs++
			flips += int((c ^ previous) >> 5 & 1)
		case c > ' ' && c < 0x7f && !isASCIILetter(c) && (c < '0' || c > '9'):
			if symbols++; !seen[c] {
				seen[c], kinds = true, kinds+1
			}
		}
		if previous = c; c > ' ' {
			visible++
		}
	}
	if symbols == visible {
		return kinds >= 10 && !strings.Contains(s, "\n")
	}
	return visible >= 36 && kinds >= 11 && 6*symbols >= visible && 7*pairs >= visible && 4*flips >= pairs
}

func isASCIILetter(c byte) bool { return (c|0x20)-'a' < 26 }

const otherScript = 7

// scriptOf puts the scripts that Japanese mixes together, and Greek with Latin, as mathematics does.
func scriptOf(r rune) int {
	switch {
	case r < 0x400, r >= 0x1d00 && r < 0x2e80, r >= 0xff21 && r <= 0xff5a, r >= 0x1d400 && r < 0x1d800:
		return 1
	case r < 0x530:
		return 2
	case r >= 0x600 && r < 0x780:
		return 3
	case r >= 0x900 && r < 0x980:
		return 4
	case r >= 0xac00 && r < 0xd7b0, r >= 0x3130 && r < 0x3190:
		return 5
	case r >= 0x2e80:
		return 6
	}
	return otherScript
}

// isTokenSoup counts changes of script with no punctuation between. A list of
// translations has punctuation, and a text with loan words has two scripts.
func isTokenSoup(s string) bool {
	var entries [otherScript + 1]int
	var words, changes, last int
	inWord := false
	for _, r := range s {
		switch {
		case unicode.IsLetter(r):
			script := scriptOf(r)
			if !inWord || script != last {
				words++
			}
			if last != 0 && script != last {
				changes++
				entries[script]++
			}
			last, inWord = script, true
		case r == ' ':
			inWord = false
		case r < utf8.RuneSelf || !unicode.IsMark(r):
			last, inWord = 0, false
		}
	}
	slices.Sort(entries[:])
	rare := changes - entries[otherScript] - entries[otherScript-1]
	return changes >= 10 && 4*changes >= words && rare >= 3 && 8*rare >= changes
}

// isWordSalad finds a long stretch of lower-case words with no punctuation and
// hardly any of the short or repeated words that grammar brings.
func isWordSalad(s string) bool {
	const fewestWords = 25
	// A shortcut: the stretch must cover half of s, so punctuation on both sides of the middle rules it out.
	if middle := s[len(s)/2:]; strings.ContainsAny(head(middle, 50), ".,\n") &&
		strings.ContainsAny(lastBytes(s[:len(s)/2], 50), ".,\n") {
		return false
	}
	for stretch := range strings.FieldsFuncSeq(s, func(r rune) bool { return r != ' ' && !unicode.IsLetter(r) }) {
		if len(stretch) < 5*fewestWords || 2*len(stretch) < len(s) {
			continue
		}
		var words, grammar int
		seen := map[string]bool{}
		for word := range strings.FieldsSeq(head(stretch, 2000)) {
			first, _ := utf8.DecodeRuneInString(word)
			if words++; seen[word] || utf8.RuneCountInString(word) <= 3 || !unicode.IsLower(first) {
				grammar++
			}
			seen[word] = true
		}
		// A long sentence in a language without articles comes close, but has other text around it.
		return 5*grammar <= words && (words >= 2*fewestWords || words >= fewestWords && 10*len(stretch) >= 9*len(s))
	}
	return false
}
