// Package apologetic is an application that streams its answers and hides every error of its model.
package apologetic

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
)

// Ask returns as much of the answer as came, or else an apology.
func Ask(question string) string {
	const apology = "Sorry, please ask me again later."
	body := fmt.Sprintf(`{"model": %q, "messages": [{"role": "user", "content": %q}], "max_tokens": 32,
		"temperature": 0.2, "stream": true, "stream_options": {"include_usage": true}}`, os.Getenv("LLM_MODEL"), question)
	response, err := http.Post(os.Getenv("LLM_BASE_URL")+"/chat/completions", "application/json", strings.NewReader(body))
	if err != nil {
		return apology
	}
	defer response.Body.Close()
	var answer strings.Builder
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		var chunk struct {
			Choices [1]struct{ Delta struct{ Content string } }
		}
		if json.Unmarshal([]byte(strings.TrimPrefix(lines.Text(), "data: ")), &chunk) == nil {
			answer.WriteString(chunk.Choices[0].Delta.Content)
		}
	}
	if answer.Len() == 0 {
		return apology
	}
	return answer.String()
}
