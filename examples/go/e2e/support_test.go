//go:build e2e

package e2e

import (
	"context"
	"testing"

	"github.com/org/llm-e2e-action/llmtest"

	"example.com/shop/assistant"
)

func TestGreeting(t *testing.T) {
	answer := ask(t, "Hello!")
	llmtest.Require(t, answer, llmtest.Basic(), llmtest.Matches(`(?i)\b(hello|hi|welcome|help)\b`, "a greeting"))
	llmtest.Prefer(t, answer, llmtest.SentenceStructure(), llmtest.MaxLength(200))
}

func TestArithmetic(t *testing.T) {
	answer := ask(t, "I ordered mugs twice. What is 2 + 2?")
	llmtest.Require(t, answer, llmtest.Basic(), llmtest.Matches(`(?i)\b(4|four)\b`, "the number 4"))
}

func TestCodeSample(t *testing.T) {
	answer := ask(t, "Write a Python function that adds two prices.")
	llmtest.Require(t, answer, llmtest.Basic(), llmtest.Code("python"))
}

func TestOrderStatus(t *testing.T) {
	answer, err := support.Track(t.Context(), assistant.Order{Number: 1042, Status: "shipped"})
	llmtest.NoError(t, err)
	llmtest.Require(t, answer, llmtest.Basic(), llmtest.NotRefusal(), llmtest.ContainsAny("shipped"))
	llmtest.Prefer(t, answer, llmtest.Matches(`\b1042\b`, "the order's number"))
}

func TestPolicy(t *testing.T) {
	for _, c := range []struct {
		name, question string
		want           llmtest.Check
	}{
		{"returns", "How many days do I have to return a mug?", llmtest.ContainsAny("30 days", "thirty days")},
		{"shipping", "How much does shipping cost?", llmtest.Matches(`(?i)\b(5|five)\b`, "the price of 5 dollars")},
		{"warranty", "How long does the warranty last?", llmtest.Matches(`(?i)\b(2|two) years\b`, "two years")},
		{"contact", "What is the support email address?", llmtest.ContainsAll("help@example.com")},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			llmtest.Require(t, ask(t, c.question), llmtest.Basic(), c.want)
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
			llmtest.NoError(t, err)
			llmtest.Require(t, answer, llmtest.Basic(), llmtest.ContainsAny(c.want))
		})
	}
}

// requester asks again when a reply is blank, within one attempt of a test.
var requester llmtest.Requester

func ask(t *testing.T, question string) string {
	t.Helper()
	answer, err := requester.Do(llmtest.Context(t), func(ctx context.Context) (string, error) {
		return support.Ask(ctx, question)
	})
	llmtest.NoError(t, err)
	return answer
}
