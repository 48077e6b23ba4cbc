package p

import (
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
)

// setting is the value that a variable such as "a=FP b=S" gives a test, or else the one for "*".
func setting(variable, name string) (value string) {
	for _, entry := range strings.Fields(os.Getenv(variable)) {
		if key, given, _ := strings.Cut(entry, "="); key == name || key == "*" && value == "" {
			value = given
		}
	}
	return value
}

// play acts out this attempt's letter of $PLAY, whose letters go round. With $SYSTEM it calls the model first.
func play(t *testing.T) {
	name := strings.ToLower(strings.TrimPrefix(t.Name(), "Test_"))
	attempt, _ := strconv.Atoi(os.Getenv("LLM_E2E_ATTEMPT"))
	if system := setting("SYSTEM", name); system != "" {
		system = strings.ReplaceAll(system, "#", strconv.Itoa(attempt))
		body := fmt.Sprintf(`{"model": "mock", "messages": [{"role": "system", "content": %q}, {"role": "user", "content": %q}]}`, system, name)
		reply, err := http.Post(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", "application/json", strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		reply.Body.Close()
	}
	script := setting("PLAY", name)
	if script == "" {
		return
	}
	switch script[(attempt-1)%len(script)] {
	case 'F':
		t.Error("answer = Lyon, want Paris")
	case 'S':
		t.Skip("not today")
	case '5':
		t.Skip("the provider is down: status 500")
	case 'E':
		t.Error("dial tcp 127.0.0.1:1: connect: connection refused")
	}
}

func Test_a(t *testing.T) { play(t) }
func Test_b(t *testing.T) { play(t) }
func Test_c(t *testing.T) { play(t) }
func Test_d(t *testing.T) { play(t) }
func Test_e(t *testing.T) { play(t) }
func Test_f(t *testing.T) { play(t) }
