//go:build e2e

package shop

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
)

func TestGreeting(t *testing.T) { check(t) }
func TestRefund(t *testing.T)   { check(t) }
func TestShipping(t *testing.T) { check(t) }
func TestTracking(t *testing.T) { check(t) }
func TestWarranty(t *testing.T) { check(t) }

func check(t *testing.T) {
	if !strings.Contains(ask(t.Name()), "Paris") {
		t.Error("the answer does not name the capital")
	}
}

// ask hides the provider's errors, so only the watched calls can tell an outage from a wrong answer.
func ask(prompt string) string {
	const apology = "Sorry, please try again later."
	model := cmp.Or(os.Getenv("LLM_MODEL"), "gpt-5-mini")
	body := fmt.Sprintf(`{"model": %q, "messages": [{"role": "user", "content": %q}]}`, model, prompt)
	response, err := http.Post(os.Getenv("LLM_BASE_URL")+"/chat/completions", "application/json", strings.NewReader(body))
	if err != nil {
		return apology
	}
	defer response.Body.Close()
	var reply struct {
		Choices []struct{ Message struct{ Content string } }
	}
	if json.NewDecoder(response.Body).Decode(&reply) != nil || len(reply.Choices) == 0 {
		return apology
	}
	return reply.Choices[0].Message.Content
}
