package validate

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// SentenceStructure fails prose without the spaces, punctuation or capitals that its script uses. Code, tables, lists
// of items and JSON are not prose. A few words, such as "Paris" or "42", need none of the three.
func SentenceStructure() Check {
	return onText("sentence_structure", func(s string) error {
		if strings.TrimFunc(s, isInvisible) == "" {
			return fmt.Errorf("there is no sentence in %s", opening(s))
		}
		if json.Valid([]byte(s)) {
			return nil
		}
		var shape proseShape
		for line := range strings.Lines(withoutCode(s)) {
			if line = strings.TrimSpace(line); strings.Count(line, "|") < 2 && !listItem().MatchString(head(line, 8)) {
				shape.add(line)
			}
		}
		if lacks := shape.lacks(); len(lacks) > 0 {
			return fmt.Errorf("no %s in %s", text.Or(lacks), opening(s))
		}
		return nil
	})
}

var listItem = lazy.Compile(`^(?:[-*•+]|#+|\d+[.)]) `)

// proseShape counts letters by what their script asks for.
type proseShape struct {
	letters, cased, capitals, spaced, unpunctuated int
	lines, words, punctuation                      int
}

func (p *proseShape) add(line string) {
	if line == "" {
		return
	}
	p.lines++
	p.words += len(strings.Fields(line))
	for _, r := range line {
		switch {
		case unicode.Is(unicode.Terminal_Punctuation, r), r == '…':
			p.punctuation++
		case unicode.IsLetter(r):
			p.letters++
			if unicode.IsUpper(r) {
				p.capitals++
			}
			if unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Armenian) {
				p.cased++
			}
			if unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan) {
				p.unpunctuated++
			} else if !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
				p.spaced++
			}
		}
	}
}

func (p *proseShape) lacks() []string {
	const longestWord, fewWords, fewCharacters = 20, 6, 30
	mostly := func(n int) bool { return 2*n > p.letters }
	runTogether := mostly(p.spaced) && p.words == 1 && p.letters > longestWord
	// Verse and addresses end their lines instead of their sentences.
	sentence := p.words > fewWords*p.lines || !mostly(p.spaced) && p.letters > fewCharacters*p.lines
	var lacks []string
	if runTogether {
		lacks = append(lacks, "spaces")
	}
	if (sentence || runTogether) && p.punctuation == 0 && !mostly(p.unpunctuated) {
		lacks = append(lacks, "punctuation")
	}
	if (sentence || runTogether) && p.capitals == 0 && mostly(p.cased) {
		lacks = append(lacks, "capitals")
	}
	return lacks
}
