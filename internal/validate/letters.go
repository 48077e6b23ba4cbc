package validate

import "strings"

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
		if len(word) < 5 || !isASCIILetter(word[0]) ||
			strings.ContainsFunc(word[1:], func(r rune) bool { return r < 'a' || r > 'z' }) {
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
