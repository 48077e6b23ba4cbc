// Package standin is a simulated model: it draws from prepared answers, some of them wrong.
// The README in examples/standin gives the rules.
package standin

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
)

const name = "simulated-model"

type model struct {
	Seed   string
	Topics []struct {
		Keywords  []string
		Good, Bad []answer
	}
	attempt func(prompt string) string
}

type answer struct {
	Weight uint32
	Text   string
}

// Start serves the answers in a file on loopback, and points this process's LLM_BASE_URL and LLM_MODEL at them.
// Each call's answer depends on what attempt returns for its prompt.
func Start(answersFile string, attempt func(prompt string) string) (*httptest.Server, error) {
	data, err := os.ReadFile(answersFile)
	if err != nil {
		return nil, err
	}
	m := model{attempt: attempt}
	if err := json.Unmarshal(data, &m); err != nil {
		return nil, fmt.Errorf("%s: %w", answersFile, err)
	}
	m.Seed = cmp.Or(os.Getenv("STANDIN_SEED"), m.Seed)
	routes := http.NewServeMux()
	routes.Handle("POST /v1/chat/completions", m)
	server := httptest.NewServer(routes)
	return server, errors.Join(os.Setenv("LLM_BASE_URL", server.URL+"/v1"), os.Setenv("LLM_MODEL", name))
}

func (m model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Messages []struct{ Content string } }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || len(request.Messages) == 0 {
		http.Error(w, "the body must be JSON with at least one message", http.StatusBadRequest)
		return
	}
	prompt := request.Messages[len(request.Messages)-1].Content
	text, found := m.draw(prompt)
	if !found {
		http.Error(w, fmt.Sprintf("the stand-in has no topic for %q", prompt), http.StatusBadRequest)
		return
	}
	read := 0
	for _, message := range request.Messages {
		read += tokens(message.Content)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{
		"model": name,
		"choices": []any{map[string]any{
			"message":       map[string]string{"role": "assistant", "content": text},
			"finish_reason": "stop",
		}},
		"usage": map[string]int{"prompt_tokens": read, "completion_tokens": tokens(text)},
	})
}

// tokens follows the rule of thumb that a token is four bytes of English.
func tokens(text string) int { return (len(text) + 3) / 4 }

// draw hashes, so that the order in which parallel tests ask makes no difference.
func (m model) draw(prompt string) (text string, found bool) {
	absent := func(keyword string) bool { return !strings.Contains(strings.ToLower(prompt), keyword) }
	for _, topic := range m.Topics {
		if slices.ContainsFunc(topic.Keywords, absent) {
			continue
		}
		var tickets []string
		for _, a := range slices.Concat(topic.Good, topic.Bad) {
			tickets = append(tickets, slices.Repeat([]string{a.Text}, int(a.Weight))...)
		}
		if len(tickets) > 0 {
			hash := sha256.Sum256([]byte(m.Seed + "\n" + prompt + "\n" + m.attempt(prompt)))
			return tickets[binary.BigEndian.Uint32(hash[:])%uint32(len(tickets))], true
		}
	}
	return "", false
}
