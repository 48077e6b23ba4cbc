package validate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A stretch is the last words of an answer.
type stretch struct {
	words, distinct int
	// earlyOnly counts the distinct words that its second half lacks.
	earlyOnly int
	// symbols counts the numbers and the words in capitals, which carry the meaning in a list of moves or results.
	symbols int
	// pauses counts the words that punctuation or a line break follows, and bareLines the lines with no full stop.
	pauses, bareLines int
}

// endsInFewWords finds a loop that varies: an ending that is drawn from a handful of words, in any order. An
// enumeration ("On Monday we open at nine. On Tuesday…") passes, because each of its items has a word of its own.
func endsInFewWords(s string) bool {
	const mostDistinct, mostWords = 60, 400
	s = lastBytes(s, 2400)
	cutOff := stopsMidSentence(s)
	if cutOff {
		s = strings.TrimRightFunc(s, isJoined)
	}
	whole := s
	var (
		end        stretch
		seen       = make([]string, 0, mostDistinct)
		distinctAt [mostWords + 1]int
	)
	for len(seen) < mostDistinct && end.words < mostWords {
		var word, gap string
		// Code, tables and JSON may repeat.
		if s, word, gap = cutLastWord(s); word == "" || strings.ContainsAny(gap, "{}[]<>|=`\t") {
			break
		}
		isWord := func(other string) bool { return len(other) == len(word) && strings.EqualFold(other, word) }
		if !slices.ContainsFunc(seen, isWord) {
			seen = append(seen, word)
		}
		end.add(word, gap)
		distinctAt[end.words] = len(seen)
		end.distinct, end.earlyOnly = len(seen), len(seen)-distinctAt[end.words/2]
		if end.isLoop(cutOff) {
			return cutOff || repeatsSentence(whole)
		}
	}
	return false
}

// repeatsSentence reports whether s has any sentence twice. A truth table in words has few words too, but does not.
func repeatsSentence(s string) bool {
	seen := map[string]bool{}
	for sentence := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(sentenceEnds, r) }) {
		if sentence = strings.TrimSpace(sentence); seen[sentence] && sentence != "" {
			return true
		}
		seen[sentence] = true
	}
	return false
}

func (t *stretch) add(word, gap string) {
	t.words++
	if word[0] < utf8.RuneSelf && word != "I" && !strings.ContainsFunc(word, unicode.IsLower) {
		t.symbols++
	}
	if gap == " " {
		return
	}
	stops, breaks := strings.ContainsAny(gap, sentenceEnds), strings.Contains(gap, "\n")
	if stops || breaks || strings.ContainsAny(gap, ",;，、") {
		t.pauses++
	}
	if breaks && !stops {
		t.bareLines++
	}
}

// isLoop passes lists of labels, whose items are under three words long, and verse, whose lines have no full stops.
// An answer that is cut off needs less evidence. The limits were tuned on testdata/answers.jsonl.
func (t *stretch) isLoop(cutOff bool) bool {
	switch {
	case 8*t.symbols > t.words, t.words < 3*t.pauses:
		return false
	case cutOff:
		return t.words >= 12 && t.words >= 3*t.distinct && t.earlyOnly <= min(2, 1+t.words/50) &&
			(t.bareLines == 0 || t.words >= 50)
	}
	return t.words >= 40 && t.words >= 5*t.distinct && t.earlyOnly <= min(1, t.words/50) &&
		t.bareLines == 0 && t.pauses >= 5
}

const sentenceEnds = ".!?。！？।؟"

// cutLastWord splits s around its last word. In scripts without spaces, each character is a word.
func cutLastWord(s string) (before, word, after string) {
	rest := strings.TrimRightFunc(s, func(r rune) bool { return !isJoined(r) && !unicode.IsLetter(r) })
	before = strings.TrimRightFunc(rest, isJoined)
	if len(before) == len(rest) {
		_, size := utf8.DecodeLastRuneInString(rest)
		before = rest[:len(rest)-size]
	}
	return before, rest[len(before):], s[len(rest):]
}

// isJoined reports whether r forms a word together with its neighbours, as Chinese and Japanese characters do not.
func isJoined(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIILetter(byte(r)) || r >= '0' && r <= '9'
	}
	return (r < 0x2e80 || r >= 0xac00) && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// stopsMidSentence reports whether s ends with the start of a sentence that it had before, and that went on each time.
// That tells a token limit from a last line that merely lacks its full stop.
func stopsMidSentence(s string) bool {
	if !endsAbruptly(s) {
		return false
	}
	before := strings.TrimRightFunc(s, func(r rune) bool { return r != '\n' && !strings.ContainsRune(sentenceEnds, r) })
	last := strings.TrimSpace(s[len(before):])
	if before == "" || len(last) > 150 {
		// With no sentences to compare, only a long run shows that the text was not meant to end here.
		return len(last) > 150
	}
	wentOn := false
	for rest := before; last != ""; {
		var found bool
		if _, rest, found = strings.Cut(rest, last); !found {
			break
		}
		if next, _ := utf8.DecodeRuneInString(strings.TrimLeft(rest, " ")); !unicode.IsLetter(next) {
			return false
		}
		wentOn = true
	}
	return wentOn
}
