package validate

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// ContainsAny fails an answer that has none of the phrases. Like ContainsAll and NotContains, it looks for substrings,
// and ignores case, Unicode form, the style of quotes and the kind of white space.
func ContainsAny(phrases ...string) Check {
	return onPhrases("contains_any", phrases, func(s string, list phraseList) error {
		if len(list.missing(fold(s))) == len(phrases) {
			return fmt.Errorf("none of %q in %s", list.given, opening(s))
		}
		return nil
	})
}

// ContainsAll fails an answer that lacks any of the phrases.
func ContainsAll(phrases ...string) Check {
	return onPhrases("contains_all", phrases, func(s string, list phraseList) error {
		if missing := list.missing(fold(s)); len(missing) > 0 {
			return fmt.Errorf("missing %s in %s", strings.Trim(fmt.Sprintf("%q", missing), "[]"), opening(s))
		}
		return nil
	})
}

// NotContains fails an answer that has any of the phrases.
func NotContains(phrases ...string) Check {
	return onPhrases("not_contains", phrases, func(s string, list phraseList) error { return list.forbid(s) })
}

// Matches fails an answer in which the regular expression finds nothing. White
// space around the answer is left out. The description names the pattern in a failure's reason.
func Matches(pattern, description string) Check {
	const name = "matches"
	if pattern == "" {
		return misconfigured(name, errors.New("needs a regular expression"))
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return misconfigured(name, err)
	}
	wanted := "/" + pattern + "/"
	if description != "" {
		wanted = description + " (" + wanted + ")"
	}
	return onText(name, func(s string) error {
		if !compiled.MatchString(strings.TrimSpace(s)) {
			return fmt.Errorf("no match for %s in %s", wanted, opening(s))
		}
		return nil
	})
}

type phraseList struct{ given, folded []string }

func newPhraseList(phrases []string) (phraseList, error) {
	list := phraseList{given: slices.Clone(phrases)}
	for i, phrase := range phrases {
		folded := fold(phrase)
		if strings.TrimSpace(folded) == "" {
			return list, fmt.Errorf("phrase %d of %q is blank", i+1, phrases)
		}
		list.folded = append(list.folded, folded)
	}
	return list, nil
}

func onPhrases(name string, phrases []string, test func(string, phraseList) error) Check {
	list, err := newPhraseList(phrases)
	if len(phrases) == 0 {
		err = errors.New("needs at least one phrase")
	}
	if err != nil {
		return misconfigured(name, err)
	}
	return onText(name, func(s string) error { return test(s, list) })
}

func (l phraseList) missing(folded string) []string {
	var missing []string
	for i, phrase := range l.folded {
		if !strings.Contains(folded, phrase) {
			missing = append(missing, l.given[i])
		}
	}
	return missing
}

// forbid reports the first phrase that s has. It quotes the folded text, since offsets into s differ.
func (l phraseList) forbid(s string) error {
	if len(l.folded) == 0 {
		return nil
	}
	folded := fold(s)
	for i, phrase := range l.folded {
		if at := strings.Index(folded, phrase); at >= 0 {
			return fmt.Errorf("found %q in %s", l.given[i], around(folded, at, at+len(phrase)))
		}
	}
	return nil
}

// fold normalises case, Unicode form, quotes and white space, so that texts that read the same are equal.
func fold(s string) string {
	afterSpace := false
	return norm.NFKC.String(strings.Map(func(r rune) rune {
		wasSpace := afterSpace
		switch afterSpace = unicode.IsSpace(r); {
		case afterSpace && wasSpace:
			return -1
		case afterSpace:
			return ' '
		case isInvisible(r):
			afterSpace = wasSpace
			return -1
		case r == '‘', r == '’', r == 'ʼ':
			return '\''
		case r == '“', r == '”':
			return '"'
		case r == '‐':
			return '-'
		}
		return r
	}, cases.Fold().String(strings.ReplaceAll(norm.NFKC.String(s), "İ", "i"))))
}
