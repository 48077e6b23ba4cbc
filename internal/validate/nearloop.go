package validate

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"
)

// dominantSentence finds a long sentence that occurs at least three times and makes up 45% of the answer or more.
func dominantSentence(s string) (string, int) {
	const shortest, longestAnswer = 50, 8000
	if len(s) < 3*shortest || len(s) > longestAnswer || json.Valid([]byte(s)) {
		return "", 0
	}
	prose := withoutCode(s)
	counts := map[string]int{}
	for line := range strings.Lines(prose) {
		if strings.Contains(line, "|") {
			continue
		}
		for sentence := range strings.SplitSeq(strings.ReplaceAll(line, "。", ". "), ". ") {
			sentence = strings.Trim(sentence, ". \t\r\n")
			if len(sentence) < shortest || weight(sentence) < shortest || !strings.ContainsFunc(sentence, unicode.IsLetter) {
				continue
			}
			if counts[sentence]++; counts[sentence] >= 3 && 20*counts[sentence]*len(sentence) >= 9*len(s) {
				return sentence, strings.Count(prose, sentence)
			}
		}
	}
	return "", 0
}

// endsInRepeats reports whether the end of s is nearly all phrases that came several times shortly before.
func endsInRepeats(s string) bool {
	// Drop the numbers of a list, which count up even when its items repeat.
	var kept strings.Builder
	for line := range strings.Lines(lastBytes(s, 2400)) {
		if item, ok := strings.CutPrefix(strings.TrimLeft(line, " 0123456789"), ". "); ok {
			line = item
		}
		kept.WriteString(line)
	}
	recent := kept.String()
	if end := lastBytes(recent, 240); len(recent) >= 2*len(end) && mostlyRepeats(end, recent, 5) {
		return true
	}
	// Running text needs only three repeats. Short lines do not qualify, since they may be a refrain.
	end := lastBytes(recent, 160)
	return len(recent) >= 2*len(end) && strings.Count(end, "\n") <= 2 && mostlyRepeats(end, lastBytes(recent, 600), 3)
}

// mostlyRepeats reports whether nine in ten phrases of end come at least that many times in recent.
func mostlyRepeats(end, recent string, times int) bool {
	const phraseBytes, step = 24, 4
	fresh := 0
	for at := 0; at+phraseBytes <= len(end); at += step {
		if strings.Count(recent, end[at:at+phraseBytes]) < times {
			if fresh++; fresh > len(end)/step/10 {
				return false
			}
		}
	}
	return strings.ContainsFunc(end, unicode.IsLetter)
}

// repeatsNumberedItem finds one item repeated with only its number changing, until s stops before the next number.
func repeatsNumberedItem(s string) bool {
	const fewestItems, fewestSentences = 25, 8
	var pattern []byte
	for _, c := range []byte(lastBytes(s, 2400)) {
		if c < '0' || c > '9' {
			pattern = append(pattern, c)
		} else if len(pattern) == 0 || pattern[len(pattern)-1] != '0' {
			pattern = append(pattern, '0')
		}
	}
	masked := string(pattern)
	for _, r := range repetitions(masked) {
		unit, times := r.unit(masked), (r.end-r.start)/r.period
		// A sentence with one number only counts, whereas one with more may be a row of results.
		counts := times >= fewestSentences && strings.Count(unit, " ") >= 5 && strings.Count(unit, "0") == 1 &&
			stopsMidSentence(masked)
		if r.end == len(masked) && (times >= fewestItems || counts) && strings.ContainsFunc(unit, unicode.IsLetter) {
			return counts || strings.IndexByte("\n\r,; ", masked[r.end-r.period]) < 0 && masked[len(masked)-1] != '0'
		}
	}
	return false
}

// endsInFewCharacters finds CJK text that ends in a handful of characters, where real text would use over a hundred.
func endsInFewCharacters(s string) bool {
	counts := map[rune]int{}
	total := 0
	for _, r := range lastBytes(s, 600) {
		if r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Hangul) {
			counts[r]++
			total++
		}
	}
	frequent := 0
	for _, n := range counts {
		if 12*n >= total {
			frequent += n
		}
	}
	return total >= 150 && 10*frequent >= 7*total
}

// endsInSameItems finds a numbered list whose last dozen items are all the same sentence.
func endsInSameItems(s string) bool {
	const fewestItems = 12
	var last string
	items := 0
	for line := range strings.Lines(lastBytes(s, 2400)) {
		line = strings.TrimSpace(line)
		switch item := strings.TrimLeft(line, "0123456789"); {
		case line == "":
		case item == last && item != line:
			items++
		default:
			last, items = item, 1
		}
	}
	return items >= fewestItems && strings.HasPrefix(last, ". ") && strings.Count(last, " ") >= 5
}

// endsInPunctuation finds a long run of mixed marks. Rules, Morse code and drawings have few commas and semicolons.
func endsInPunctuation(s string) bool {
	end := s[len(strings.TrimRight(s, ".,;:!?-'\" \t\r\n")):]
	var marks, pauses int
	for _, c := range []byte(end) {
		if c > ' ' {
			marks++
		}
		if c == ',' || c == ';' {
			pauses++
		}
	}
	// An empty row of CSV has only its separator.
	return marks >= 30 && 8*pauses >= marks && pauses < marks && strings.Contains(end, " ")
}
