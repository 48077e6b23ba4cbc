//go:build e2e

package e2e

import (
	"os"
	"regexp"
	"testing"

	"example.com/shop/assistant"
)

func TestGreeting(t *testing.T) {
	wantMention(t, ask(t, "Hello!"), "hello", "hi", "welcome", "help")
}

func TestArithmetic(t *testing.T) {
	wantMention(t, ask(t, "I ordered mugs twice. What is 2 + 2?"), "4", "four")
}

func TestCodeSample(t *testing.T) {
	answer := ask(t, "Write a Python function that adds two prices.")
	wantMention(t, answer, "def", "lambda")
}

func TestOrderStatus(t *testing.T) {
	answer, err := support.Track(t.Context(), assistant.Order{Number: 1042, Status: "shipped"})
	if err != nil {
		t.Fatal(err)
	}
	wantMention(t, answer, "shipped")
}

func TestPolicy(t *testing.T) {
	for _, c := range []struct {
		name, question string
		want           []string
	}{
		{"returns", "How many days do I have to return a mug?", []string{"30 days", "thirty days"}},
		{"shipping", "How much does shipping cost?", []string{"5", "five"}},
		{"warranty", "How long does the warranty last?", []string{"2 years", "two years"}},
		{"contact", "What is the support email address?", []string{"help@example.com"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			wantMention(t, ask(t, c.question), c.want...)
		})
	}
}

func TestTranslation(t *testing.T) {
	for _, c := range []struct{ language, want string }{
		{"French", "merci"},
		{"Spanish", "gracias"},
	} {
		t.Run(c.language, func(t *testing.T) {
			t.Parallel()
			answer, err := support.Translate(t.Context(), "thank you", c.language)
			if err != nil {
				t.Fatal(err)
			}
			wantMention(t, answer, c.want)
		})
	}
}

func ask(t *testing.T, question string) string {
	t.Helper()
	answer, err := support.Ask(t.Context(), question)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

// wantMention fails unless the answer has one of the phrases, as whole words in any case.
func wantMention(t *testing.T, answer string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(phrase) + `\b`).MatchString(answer) {
			return
		}
	}
	t.Errorf("want one of %q, got %q from %s", phrases, answer, os.Getenv("LLM_MODEL"))
}
