package scenarios

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/org/llm-e2e-action/test/checkout"
)

// The manual's examples run as they are printed.
func TestDocs(t *testing.T) {
	t.Parallel()
	t.Run("commands", func(t *testing.T) { runScripts(t, "docs", withExamples) })
	t.Run("go", func(t *testing.T) { runScripts(t, "docs/go", withExamples, withLLMTest) })
	t.Run("python", func(t *testing.T) {
		runScripts(t, "docs/python", withExamples, withPython(t, "venv"), withPythonClient)
	})
	t.Run("js", func(t *testing.T) { runScripts(t, "docs/js", withExamples, withNodeSupport(t, "vitest", "vitest")) })
}

var exampleMark = regexp.MustCompile(`\{\{(\S+\.md) (\w+) (\d+)\}\}`)

// withExamples replaces each {{PAGE LANGUAGE N}} in the script's files with that code block.
func withExamples(env *testscript.Env) error {
	return filepath.WalkDir(env.WorkDir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(path, []byte(exampleMark.ReplaceAllStringFunc(string(content), func(mark string) string {
			parts := exampleMark.FindStringSubmatch(mark)
			nth, _ := strconv.Atoi(parts[3])
			return checkout.Example(env.T().(testing.TB), parts[1], parts[2], nth)
		})), 0o666)
	})
}
