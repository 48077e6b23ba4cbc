package scenarios

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestLLMTest(t *testing.T) { runScripts(t, "llmtest", withLLMTest, withGoSupport) }

// withLLMTest makes the script's folder a module that imports this checkout.
// It starts from the checkout's own requirements, so nothing has to be resolved.
func withLLMTest(env *testscript.Env) error {
	const module = "github.com/org/llm-e2e-action"
	repo := env.Getenv("REPO")
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(repo, name))
		if err != nil {
			return err
		}
		if name == "go.mod" {
			own := strings.Replace(string(data), module, "example.com/case", 1)
			data = fmt.Appendf(nil, "%s\nrequire %s v0.0.0\n\nreplace %[2]s => %q\n", own, module, repo)
		}
		if err := os.WriteFile(filepath.Join(env.WorkDir, name), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
