package validate

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

func isMojibake(s string) bool {
	sample := head(s, 1500)
	// The last three pages have box drawing and accents that form two-byte sequences by chance.
	return misdecoded(sample, charmap.Windows1252, 2) || misdecoded(sample, charmap.Windows1251, 2) ||
		misdecoded(sample, charmap.Macintosh, 3) || misdecoded(sample, charmap.CodePage437, 3) ||
		misdecoded(sample, charmap.CodePage850, 3) || isUTF8AsDoubleByte(sample)
}

// misdecoded reports whether most of what is not ASCII in s turns into UTF-8 when encoded with page. It counts
// only sequences of at least shortest bytes.
func misdecoded(s string, page *charmap.Charmap, shortest int) bool {
	const patience = 100
	var foreign, explained, sequences, owed, length int
	for i, r := range s {
		if r < utf8.RuneSelf {
			owed = 0
			continue
		}
		var b byte
		switch {
		case r < 0xa0, r == utf8.RuneError:
			// Latin-1 keeps the bytes that Windows leaves undefined, and other decoders replace them.
			b = 0x80
		case r <= '◊':
			b, _ = page.EncodeRune(r)
		}
		switch foreign++; {
		case foreign > patience && sequences == 0:
			return false
		case owed > 0 && b >= 0x80 && b < 0xc0:
			if owed--; owed == 0 && length >= shortest && !insideQuotes(s, i) {
				sequences, explained = sequences+1, explained+length
			}
		case b >= 0xc2 && b < 0xf5:
			length = 2 + max(0, int(b>>4)-0xd)
			owed = length - 1
		default:
			owed = 0
		}
	}
	return sequences >= 3 && 10*explained >= 7*foreign
}

func isQuestionMarks(s string) bool {
	marks := strings.Count(s, "?")
	return marks >= 8 && 3*marks >= 2*len(s)
}

// isUTF8AsDoubleByte finds the rare characters that GBK and Shift JIS make of UTF-8's commonest byte pairs: those
// that open kana, CJK punctuation and the replacement character.
func isUTF8AsDoubleByte(s string) bool {
	var rare, ideographs int
	for _, r := range s {
		if r < '一' {
			continue
		}
		ideographs++
		switch r {
		case '锛', '銆', '銇', '銈', '銉', '鐨', '锟', '縺', '繧', '繝':
			rare++
		}
	}
	return rare >= 2 && 20*rare >= ideographs && !isAboutEncoding(s)
}

// isDoubleByteAsLatin finds a long run from Latin-1's upper half that mixes letters with symbols in no order.
func isDoubleByteAsLatin(s string) bool {
	var run, symbols, falls int
	var previous rune
	for _, r := range head(s, 1500) {
		if r < 0xa0 || r > 0xff {
			run, symbols, falls, previous = 0, 0, 0, 0
			continue
		}
		if r < 'À' {
			symbols++
		}
		if r < previous {
			falls++
		}
		if run, previous = run+1, r; run >= 10 && symbols >= 2 && run-symbols >= 3 && falls >= 3 {
			return !isAboutEncoding(s)
		}
	}
	return false
}

// hasLostLetters finds replacement characters inside words. One at the very end is passed over, because a token limit
// can cut a character in two.
func hasLostLetters(s string) bool {
	const replacement = string(utf8.RuneError)
	previous := rune(0)
	for piece := range strings.SplitSeq(strings.TrimRight(s, replacement), replacement) {
		if piece == "" {
			continue
		}
		next, _ := utf8.DecodeRuneInString(piece)
		if previous != 0 && (unicode.IsLetter(previous) || unicode.IsLetter(next)) {
			return !isAboutEncoding(s)
		}
		previous, _ = utf8.DecodeLastRuneInString(piece)
	}
	return false
}

func isAboutEncoding(s string) bool { return containsOne(strings.ToLower(s), encodingWords) }

var encodingWords = []string{
	"utf-8", "utf8", "unicode", "fffd", "encod", "decod", "mojibake", "garbled", "replacement char", "kodier", "codifica",
	"кодировк", "乱码", "亂碼", "编码", "編碼", "解码", "文字化け", "文字コード", "인코딩",
}
