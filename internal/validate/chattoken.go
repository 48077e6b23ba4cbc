package validate

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/org/llm-e2e-action/internal/text/lazy"
)

const longestToken = 64

// chatToken matches a special token at the start of a text.
var chatToken = lazy.Compile(`^(?:` +
	// Vendors choose brackets that no real text has, so any name counts inside them.
	`</?[|｜][\w▁/:.|｜-]{2,}(?: \w+="[^"]*")*>|<[\w▁/-]{3,}[|｜]>|<\|"\|>|<[|｜][\w▁]{3,}[|｜]?$|` +
	`\[\|(?:end\w+|assistant|user|system|tool)\|\]|\[e~\[|◁/?\w{3,}▷|<\]\w{3,}\[>|<</?SYS>>|` +
	// Plain brackets are also HTML, XML and usage lines, so there the name must be a part of a chat.
	`\[/?(?:INST|THINK|[BE]OS|gMASK|SYSTEM_PROMPT|CALL_ID|TOOL_[A-Z]+|[A-Z]+_TOOLS|(?:BEGIN|END) FINAL \w+)\]|\[ARGS\]\{|` +
	`</?(?:s|[be]os|eo[dpt]|sop|pad|unk|endoftext|(?:im|role|turn)_(?:start|end)|0x[0-9A-F]{2})>|` +
	`<(?:(?:start|begin|end)_(?:of|function|tool)_\w+|(?i:extra_id|unused|special|reserved|ctrl)_?\d+)>|` +
	`</?(?:\w+:)?(?i:think(?:ing|_\w+)?|cot_\w+|scratchpad|arg_(?:key|value)|` +
	`(?:\w*tool|function)[_-]?(?:call|response|result|use|code|output)s?)>|` +
	`<(?:function|parameter)=[\w.-]+>|<(?:\w+:)?(?:invoke|tool_call|tool_use) name="[^"]*">)`)

// sectionTags may be asked for in pairs. A closing one alone means that the template held the opening one.
var sectionTags = []string{"reasoning", "thought", "analysis", "assistant", "response", "final", "invoke"}

func leakedToken(s string) (start, end int) {
	struck := false
	for at := 0; at < len(s); at++ {
		if s[at] != '<' && s[at] != '[' && (s[at] != "◁"[0] || !strings.HasPrefix(s[at:], "◁")) {
			continue
		}
		token := chatToken().FindString(head(s[at:], longestToken))
		switch {
		case token == "":
		// In HTML, this pair strikes text through.
		case token == "<s>" && strings.Contains(head(s[at:], 200), "</s>") &&
			(at > 0 || !strings.HasSuffix(strings.TrimSpace(s), "</s>")):
			struck = true
		case token == "</s>" && struck:
			struck = false
		case !isMention(s, at, at+len(token)):
			return at, at + len(token)
		}
	}
	return unopenedSection(s)
}

func unopenedSection(s string) (start, end int) {
	if !strings.Contains(s, "</") {
		return 0, 0
	}
	for _, name := range sectionTags {
		tag := "</" + name + ">"
		at := strings.Index(s, tag)
		if at >= 0 && !strings.Contains(s[:at], "<"+name) && !isMention(s, at, at+len(tag)) {
			return at, at + len(tag)
		}
	}
	return 0, 0
}

var barToken = lazy.Compile(`[^\s"'` + "`" + `](<\|\w{2,}\|>)|(<\|\w+_\d+\|>)`)

// strayToken finds a <|token|> that is joined to other text or numbered, such as <|reserved_12|>.
// It looks in code too, but finds nothing in an answer that talks about tokens.
func strayToken(s string) (start, end int) {
	first := strings.Index(s, "<|")
	if first < 0 {
		return 0, 0
	}
	from := max(0, first-1)
	at := barToken().FindStringSubmatchIndex(head(s[from:], 2*longestToken))
	if at == nil {
		return 0, 0
	}
	start, end = from+max(at[2], at[4]), from+at[1]
	if containsOne(strings.ToLower(strings.ReplaceAll(s, s[start:end], "")), markupWords) {
		return 0, 0
	}
	return start, end
}

var openingChannel = lazy.Compile(`^analysis(?:The|We|I|User|Need) `)

// gluedChannel finds the header of a message in OpenAI's Harmony format, after a decoder dropped the tokens between
// its words.
func gluedChannel(s string) (start, end int) {
	if strings.HasPrefix(s, "analysis") && openingChannel().MatchString(head(s, longestToken)) {
		return 0, len("analysis")
	}
	for _, header := range []string{"assistantfinal", "assistantanalysis", "assistantcommentary", "to=functions."} {
		if at := strings.Index(s, header); at >= 0 && !isMention(s, at, at+len(header)) {
			return at, at + len(header)
		}
	}
	return 0, 0
}

// showsTokenSpaces finds words that are joined by the space of byte-level BPE or of SentencePiece. Maltese has the
// first as a capital and bar charts have the second, but neither puts it after a small letter and before a word.
func showsTokenSpaces(s string) bool {
	for _, mark := range []string{"Ġ", "▁"} {
		joins, previous := 0, rune(0)
		for piece := range strings.SplitSeq(head(s, 2000), mark) {
			if next, _ := utf8.DecodeRuneInString(piece); unicode.IsLower(previous) && unicode.IsLetter(next) {
				joins++
			}
			previous, _ = utf8.DecodeLastRuneInString(piece)
		}
		if joins >= 2 && joins > strings.Count(head(s, 2000), " ") {
			return true
		}
	}
	return false
}

// isMention reports whether a sentence talks about s[start:end]. It must go on after it, and quote it, use it as a
// noun or have a word for such things.
func isMention(s string, start, end int) bool {
	rest, _, _ := strings.Cut(head(s[end:], 200), "\n")
	before := s[max(0, start-200):start]
	if strings.TrimSpace(rest) == "" {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	if strings.ContainsRune(`"'“‘«「`, last) && strings.ContainsAny(head(rest, 16), `"'”’»」`) {
		return true
	}
	if strings.HasPrefix(rest, "assistant") || strings.HasPrefix(rest, "user") {
		return false
	}
	// A token that stands in for a word, such as <unk> or <unused7>, sits inside a sentence when it leaks too.
	token := s[start:end]
	standsIn := token == "<unk>" || token == "<pad>" || strings.ContainsFunc(token, unicode.IsDigit)
	if !standsIn && last == ' ' && afterWord().MatchString(lastBytes(before, 2)) && goesOn().MatchString(head(rest, 12)) {
		return true
	}
	return containsOne(strings.ToLower(before+" "+rest), markupWords)
}

var (
	afterWord = lazy.Compile(`\pL $`)
	goesOn    = lazy.Compile(`^(?:[.,;](?: |$)| (?:and|or|to|is|as|at|for|in|when|\w+s) )`)
)

var markupWords = []string{
	"token", " tag", "template", "placeholder", "marker", "delimit", "chatml", "jinja", "mustache",
	"handlebars", "syntax", "variable", "prompt format",
	"токен", "шаблон", "トークン", "タグ", "テンプレート", "标记",
	"模板", "토큰", "템플릿", "vorlage", "plantilla", "balise",
}
