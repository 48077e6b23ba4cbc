package validate

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// NoTemplateLeak fails an answer that shows the machinery of its prompt: a chat token, a reasoning or tool tag, a
// further turn of the conversation, or an unfilled placeholder. Those in code, in quotes or being explained pass.
func NoTemplateLeak() Check { return onText("no_template_leak", findLeak) }

func findLeak(s string) error {
	prose := withoutCode(s)
	// Search an unclosed code fence too: a leaked token may be what cut it short.
	withOpenCode := prose
	if blocks := fences(s); len(blocks) > 0 && !blocks[len(blocks)-1].closed {
		from := blocks[len(blocks)-1].start
		withOpenCode = prose[:from] + s[from:]
	}
	start, end := leakedToken(withOpenCode)
	if end == 0 {
		start, end = strayToken(s)
	}
	if end == 0 {
		start, end = gluedChannel(prose)
	}
	if end > 0 {
		return fmt.Errorf("the chat markup %s shows in %s; check the chat template and the stop tokens",
			s[start:end], around(s, start, end))
	}
	if showsTokenSpaces(prose) {
		return fmt.Errorf("the tokenizer's own mark for a space shows in %s; check how tokens are decoded", opening(s))
	}
	if start, end := leakedTurn(prose); end > 0 {
		return fmt.Errorf("another turn starts at %s; check the stop tokens", around(s, start, end))
	}
	if start, end := unfilledPlaceholder(prose); end > 0 {
		return fmt.Errorf("the placeholder %s was never filled in %s", s[start:end], around(s, start, end))
	}
	return nil
}

func containsOne(s string, phrases []string) bool {
	for _, phrase := range phrases {
		if strings.Contains(s, phrase) {
			return true
		}
	}
	return false
}

// leakedTurn finds a role's name where a decoder dropped the tokens around it, or a prompt's own headings.
func leakedTurn(s string) (start, end int) {
	var at, asked int
	scripted := false
	for line := range strings.Lines(s) {
		trimmed := strings.TrimSpace(line)
		role, _, labelled := strings.Cut(trimmed, ":")
		switch before, glued := strings.CutSuffix(line, "assistant\n"); {
		case glued && endsTurn(before, s[:at], s[at+len(line):]):
			return at + len(before), at + len(line)
		case !labelled:
		case role == "### Instruction", role == "### Human", role == "### User", role == "### Assistant",
			role == "### Response" && (at == 0 || strings.TrimSpace(s[at+len(line):]) == ""):
			return at, at + len(role)
		case role == "Human", role == "USER", role == "User":
			// A dialogue that was asked for opens the answer, or is announced.
			intro := strings.TrimSpace(s[:at])
			if asked == 0 && !scripted {
				scripted = intro == "" || strings.HasSuffix(intro, ":") ||
					containsOne(strings.ToLower(head(intro, 400)), dialogueWords)
				asked = at
			}
		case (role == "Assistant" || role == "ASSISTANT" || role == "AI") && asked > 0 && !scripted:
			return asked, at
		}
		at += len(line)
	}
	return 0, 0
}

var dialogueWords = []string{"dialog", "conversation", "transcript", "example", "script", "chat"}

// endsTurn tells "Done.assistant" from "your assistant" and "voice-assistant", by the text around the word.
func endsTurn(line, before, after string) bool {
	if line == "" {
		return before == "" || strings.HasSuffix(before, "\n\n") && after != ""
	}
	r, _ := utf8.DecodeLastRuneInString(line)
	return strings.HasPrefix(after, "\n") && !unicode.IsSpace(r) &&
		!strings.ContainsRune("-_/@#'’", r) && (r < 'a' || r > 'z')
}

var placeholderName = lazy.Compile(`^\{\{ ?\.?[A-Za-z_][\w.]+ ?\}\}`)

// unfilledPlaceholder passes an answer that is a template on purpose: it says so, or has many blanks.
func unfilledPlaceholder(s string) (start, end int) {
	const many = 3
	names := map[string]bool{}
	for at := 0; len(names) < many; at += 2 {
		next := strings.Index(s[at:], "{{")
		if next < 0 {
			break
		}
		at += next
		name := placeholderName().FindString(head(s[at:], longestToken))
		// LaTeX doubles its braces after a command or another group.
		if name == "" || at > 0 && (isASCIILetter(s[at-1]) || strings.IndexByte("}^_$", s[at-1]) >= 0) {
			continue
		}
		if names[name] = true; end == 0 {
			start, end = at, at+len(name)
		}
	}
	if end == 0 || len(names) >= many || containsOne(strings.ToLower(s), markupWords) {
		return 0, 0
	}
	return start, end
}
