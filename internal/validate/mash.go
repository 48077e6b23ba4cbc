package validate

import (
	"math/bits"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

var keyboardRows = [...]string{"qwertyuiop", "asdfghjkl;", "zxcvbnm,./"}

const rowStride = 20

// keyPlaces numbers the keys so that only neighbours in a row are close. It has 0 for any other byte.
var keyPlaces = sync.OnceValue(func() *[256]int {
	var places [256]int
	for i, row := range keyboardRows {
		for at, c := range row {
			places[c], places[unicode.ToUpper(c)] = rowStride*(i+1)+at, rowStride*(i+1)+at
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

// isBrokenUpMash finds mash that punctuation cuts into short runs. Nearly every pair of letters lies in one row of
// keys, against about a third in English, and the pairs are not those of words, as they are in "pottery, poetry".
func isBrokenUpMash(s string) bool {
	var letters, pairs, sameRow, adjacent, score int
	places := keyPlaces()
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf || i >= 2000 {
			return false
		}
		if !isASCIILetter(s[i]) {
			continue
		}
		if letters++; i == 0 || !isASCIILetter(s[i-1]) || s[i]|0x20 == s[i-1]|0x20 {
			continue
		}
		pairs++
		score += pairScore(s[i-1], s[i])
		from, to := places[s[i-1]], places[s[i]]
		if from/rowStride == to/rowStride {
			sameRow++
		}
		if from == to+1 || to == from+1 {
			adjacent++
		}
	}
	if 2*pairs < letters || 4*letters < len(s) || !variesKeys(s) || strings.Contains(s, " = ") {
		return false
	}
	return pairs >= 6 && 10*adjacent >= 9*pairs && score < 0 ||
		pairs >= 10 && 5*sameRow >= 4*pairs && 2*score < -pairs ||
		pairs >= 14 && 5*sameRow >= 3*pairs && score < -pairs
}

// variesKeys reports whether s has six different letters, which a format such as "dd/ff" or a game's moves lack.
func variesKeys(s string) bool {
	var seen uint32
	for i := range len(s) {
		if isASCIILetter(s[i]) {
			seen |= 1 << (s[i] | 0x20 - 'a')
		}
	}
	return bits.OnesCount32(seen) >= 6
}

func sweepsRow(s string) bool {
	// "qwer", "wert" and "erty" are left out: words have them.
	const sweeps = "qwerq qweas rewq rtyu tyui yuio uiop poiu asdf sdfg dfgh fghj ghjk hjkl fdsa lkjh kjhg " +
		"zxcv xcvb cvbn vbnm mnbv vcxz asdasd qweqwe sdfsd jkljk"
	for sweep := range strings.FieldsSeq(sweeps) {
		if strings.Contains(s, sweep) {
			return true
		}
	}
	return false
}
