package validate

import (
	"strings"
	"sync"
	"unicode"
)

// pairScore is the log odds, in bits, that two ASCII letters in this order come from a word
// and not from chance. Neighbours in the alphabet score at least 0, so reciting it is not gibberish.
func pairScore(a, b byte) int {
	a, b = (a|0x20)-'a', (b|0x20)-'a'
	score := int(letterPairs[int(a)*26+int(b)]) - '6'
	if b == a+1 || a == b+1 {
		return max(score, 0)
	}
	return score
}

// isRandomLetters scores plain words of five letters or more, which leaves out
// acronyms, identifiers and hashes. Those words must make up most of the text.
func isRandomLetters(s string) bool {
	var score, pairs, visible int
	for field := range strings.FieldsSeq(s) {
		visible += len(field)
		word := strings.TrimRight(field, ".,;:!?")
		if len(word) < 5 || !isASCIILetter(word[0]) || strings.ContainsFunc(word[1:], func(r rune) bool { return r < 'a' || r > 'z' }) {
			continue
		}
		// Hexadecimal digits may all be letters.
		if strings.Trim(word, "abcdef") == "" {
			continue
		}
		for i := 1; i < len(word); i++ {
			score += pairScore(word[i-1], word[i])
		}
		pairs += len(word) - 1
	}
	// Random letters average about -2 bits a pair, and languages above 0.
	return 2*pairs >= visible && score < -16-pairs*2/3
}

var keyboardRows = [...]string{"qwertyuiop", "asdfghjkl;", "zxcvbnm,./"}

// keyPlaces numbers the keys so that only neighbours in a row are close. It has 0 for any other byte.
var keyPlaces = sync.OnceValue(func() *[256]int {
	var places [256]int
	for i, row := range keyboardRows {
		for at, c := range row {
			places[c], places[unicode.ToUpper(c)] = 20*(i+1)+at, 20*(i+1)+at
		}
	}
	return &places
})

// isKeyboardMash finds text that mostly moves between nearby keys of a row. A
// word can do so ("pottery"), so a short text must also sweep along the row.
func isKeyboardMash(s string) bool {
	var visible, letters, pairs, near, previous int
	places := keyPlaces()
	for i := range len(s) {
		place := places[s[i]]
		if place != 0 && previous != 0 && place != previous {
			if pairs++; max(place-previous, previous-place) <= 3 {
				near++
			}
		}
		if previous = place; s[i] > ' ' {
			visible++
		}
		if isASCIILetter(s[i]) {
			letters++
		}
	}
	switch {
	case 2*letters < visible || 5*pairs < 2*visible:
		return false
	case pairs >= 30:
		return 3*near >= 2*pairs || 5*near >= 3*pairs && pairs >= 45
	}
	return pairs >= 6 && 4*near >= 3*pairs && sweepsRow(strings.ToLower(s))
}

func sweepsRow(s string) bool {
	// "qwer", "wert" and "erty" are left out: words have them.
	for sweep := range strings.FieldsSeq("qwerq qweas rewq rtyu tyui yuio uiop poiu asdf sdfg dfgh fghj ghjk hjkl fdsa lkjh kjhg zxcv xcvb cvbn vbnm mnbv vcxz asdasd qweqwe sdfsd jkljk") {
		if strings.Contains(s, sweep) {
			return true
		}
	}
	return false
}
