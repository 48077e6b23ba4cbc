package validate

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/org/llm-e2e-action/internal/text"
)

// NoLoop fails an answer that is stuck repeating itself. It works on
// characters, so it needs no spaces. Refrains, rules, tables and code may repeat.
func NoLoop() Check { return onText("no_loop", findLoop) }

func findLoop(s string) error {
	s = strings.TrimSpace(s)
	found := repetitions(s)
	var code []fence
	isJSON := false
	if len(found) > 0 {
		code, isJSON = fences(s), json.Valid([]byte(s))
	}
	for _, r := range found {
		for len(code) > 0 && code[0].end <= r.start {
			code = code[1:]
		}
		inCode := len(code) > 0 && code[0].closed && code[0].start <= r.start
		if r.isLoop(s, inCode || isJSON) {
			return fmt.Errorf("%s comes %d times in a row, from %s",
				quote(r.unit(s), 60), (r.end-r.start)/r.period, around(s, r.start, r.start))
		}
	}
	if sentence, times := dominantSentence(s); times > 0 {
		return fmt.Errorf("%s comes %d times, and fills much of the answer", opening(sentence), times)
	}
	ending := func() string { return around(s, max(0, len(s)-contextBytes), len(s)) }
	switch {
	case endsAbruptly(s) && (endsInRepeats(s) || repeatsNumberedItem(s) || endsInFewCharacters(s)):
		return fmt.Errorf("it goes round the same phrases until it is cut off: %s", ending())
	case endsInFewWords(s), endsInSameItems(s):
		return fmt.Errorf("it ends by going round the same few words: %s", ending())
	case endsInPunctuation(s):
		return fmt.Errorf("it ends in nothing but punctuation: %s", ending())
	}
	return nil
}

// A repetition is s[start:end], in which each byte equals the one a period before.
type repetition struct{ start, end, period int }

const (
	gramBytes          = 16
	shortestRepetition = 48
)

// repetitions scans s once. The distance back to the last copy of the next gramBytes is tried as a period.
func repetitions(s string) []repetition {
	var (
		found   []repetition
		last    [1 << 12]int32
		data    = []byte(s)
		covered int
	)
	for i := 0; i+gramBytes <= len(s); i++ {
		hash := (binary.LittleEndian.Uint64(data[i:])*0x9e3779b97f4a7c15 +
			binary.LittleEndian.Uint64(data[i+8:])) * 0xff51afd7ed558ccd >> 52
		before := int(last[hash]) - 1
		last[hash] = int32(i + 1)
		if before < 0 || i+gramBytes <= covered || s[before:before+gramBytes] != s[i:i+gramBytes] {
			continue
		}
		r := repetition{before, i + gramBytes, i - before}
		for r.end < len(s) && s[r.end] == s[r.end-r.period] {
			r.end++
		}
		for r.start > 0 && before-r.start < r.end-i && s[r.start-1] == s[r.start-1+r.period] {
			r.start--
		}
		if covered = r.end; r.end-r.start >= max(shortestRepetition, 2*r.period) {
			found = append(found, r)
		}
	}
	return found
}

func (r repetition) unit(s string) string {
	from := text.RuneStart(s, r.start+utf8.UTFMax-1)
	return s[from : from+r.period]
}

// isLoop reports whether r is too long to be deliberate. The limit is lower for an answer that is
// cut off, and higher for data. All were tuned on the corpus that docs/validators.md describes.
func (r repetition) isLoop(s string, isData bool) bool {
	unit, times := r.unit(s), (r.end-r.start)/r.period
	size := weight(s[r.start:r.end])
	worded := strings.ContainsFunc(unit, unicode.IsLetter)
	cutOff := r.end == len(s) && endsAbruptly(s) && s[r.end-r.period] != '\n'
	breaks := strings.Count(strings.ReplaceAll(unit, "\n\n", "\n"), "\n")
	share := float64(r.end-r.start) / float64(len(s))
	switch {
	case isData, strings.Count(unit, "|") >= 2 && !cutOff:
		return size >= 2500 && times >= 20
	case !worded:
		return size >= 1000 || cutOff && size >= 200
	case cutOff:
		return size >= 100 && times >= 3 || size >= 200 && breaks <= 2 || times >= 12
	case breaks == 0 && times >= 4 && size >= 120 && r.period >= 15,
		breaks <= 1 && times >= 3 && size >= 180 && share >= 0.7:
		return true
	}
	return times >= 8 && (size >= 300 || share >= 0.5) || times >= 5 && size >= 400 || times >= 3 && size >= 900
}

// weight is the mean of the lengths in bytes and in characters, so that one limit suits every script.
func weight(s string) int { return (len(s) + utf8.RuneCountInString(s)) / 2 }

// endsAbruptly reports whether s stops as a token limit stops it, without closing anything.
func endsAbruptly(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(s)
	return !strings.ContainsRune(".!?。！？।؟…)]}>）」”\"`*|", r)
}
