package p

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
)

// ask asks the scripted provider, and apologises for any error, as many applications do.
func ask(name, replies string) string {
	url := cmp.Or(os.Getenv("OPENAI_BASE_URL"), "https://api.provider.test/v1") + "/chat/completions"
	body := fmt.Sprintf(`{"model": "mock", "messages": [{"role": "user", "content": "[[%s:%s]]"}]}`, name, replies)
	var answer struct {
		Choices []struct{ Message struct{ Content string } }
	}
	if reply, err := http.Post(url, "application/json", strings.NewReader(body)); err == nil {
		defer reply.Body.Close()
		json.NewDecoder(reply.Body).Decode(&answer)
	}
	if len(answer.Choices) == 0 {
		return "Sorry, try again later."
	}
	return answer.Choices[0].Message.Content
}

func wantParis(t *testing.T, answer string) {
	t.Helper()
	if answer != "Paris is the capital." {
		t.Errorf("answer = %q, want Paris", answer)
	}
}

// asks makes one call in the test's own name, and wants the right answer.
func asks(t *testing.T, replies string) {
	t.Helper()
	wantParis(t, ask(t.Name(), replies))
}
