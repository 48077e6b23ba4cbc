//go:build e2e

package e2e

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
)

// answersFile holds the stand-in's behaviour. The README beside it gives the rules.
const answersFile = "../../standin/answers.json"

// standIn is a simulated model: it draws from prepared answers, some of them wrong.
type standIn struct {
	Seed   string
	Topics []struct {
		Keywords  []string
		Good, Bad []answer
	}
}

type answer struct {
	Weight uint32
	Text   string
}

func startStandIn() (*httptest.Server, error) {
	data, err := os.ReadFile(answersFile)
	if err != nil {
		return nil, err
	}
	var model standIn
	if err := json.Unmarshal(data, &model); err != nil {
		return nil, fmt.Errorf("%s: %w", answersFile, err)
	}
	model.Seed = cmp.Or(os.Getenv("STANDIN_SEED"), model.Seed)
	routes := http.NewServeMux()
	routes.Handle("POST /v1/chat/completions", model)
	return httptest.NewServer(routes), nil
}

func (s standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Messages []struct{ Content string } }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || len(request.Messages) == 0 {
		http.Error(w, "the body must be JSON with at least one message", http.StatusBadRequest)
		return
	}
	prompt := request.Messages[len(request.Messages)-1].Content
	text, found := s.draw(prompt, cmp.Or(os.Getenv("LLM_E2E_ATTEMPT"), "1"))
	if !found {
		http.Error(w, fmt.Sprintf("%s has no topic for %q", answersFile, prompt), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{
		"choices": []any{map[string]any{"message": map[string]string{"role": "assistant", "content": text}}},
	})
}

// draw hashes rather than counts calls, because a retry starts a new process
// and parallel tests ask in any order.
func (s standIn) draw(prompt, attempt string) (text string, found bool) {
	absent := func(keyword string) bool { return !strings.Contains(strings.ToLower(prompt), keyword) }
	for _, topic := range s.Topics {
		if slices.ContainsFunc(topic.Keywords, absent) {
			continue
		}
		var tickets []string
		for _, a := range slices.Concat(topic.Good, topic.Bad) {
			tickets = append(tickets, slices.Repeat([]string{a.Text}, int(a.Weight))...)
		}
		if len(tickets) > 0 {
			hash := sha256.Sum256([]byte(s.Seed + "\n" + prompt + "\n" + attempt))
			return tickets[binary.BigEndian.Uint32(hash[:])%uint32(len(tickets))], true
		}
	}
	return "", false
}
