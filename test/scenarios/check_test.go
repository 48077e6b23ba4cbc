package scenarios

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

func TestCheck(t *testing.T) { runScripts(t, "check", withFakeJudge, withEncodedInput) }

// withFakeJudge serves a judge at $JUDGE that fails rude answers and breaks on the word "outage".
func withFakeJudge(env *testscript.Env) error {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || strings.Contains(string(body), "outage") {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		verdict := fmt.Sprintf(`{"reason": "It is rude.", "pass": %t}`, !strings.Contains(string(body), "Go away"))
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}]}`, verdict)
	}))
	env.Defer(server.Close)
	env.Setenv("JUDGE", server.URL)
	return nil
}

// withEncodedInput writes the files that a txtar archive cannot hold.
func withEncodedInput(env *testscript.Env) error {
	const lines = "{\"id\": 1, \"text\": \"Café\"}\r\n\r\n{\"id\": 2, \"text\": \"Café\"}"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(lines)
	for name, data := range map[string]string{
		"bom.jsonl":     "\ufeff" + lines,
		"utf16.jsonl":   utf16,
		"no-bom.jsonl":  strings.TrimPrefix(utf16, "\xff\xfe"),
		"latin1.jsonl":  strings.ReplaceAll(lines, "é", "\xe9"),
		"long.jsonl":    strings.Replace(lines, "Café", strings.Repeat("word ", 300_000)+"Café", 1),
		"nothing.jsonl": "\n\n",
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(env.WorkDir, name), []byte(data), 0o666))
	}
	return err
}
