// Package detect chooses a test command for a project that names none.
package detect

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/org/llm-e2e-action/internal/sys/files"
	"github.com/org/llm-e2e-action/internal/text"
)

// Command returns the shell command that runs the tests in dir, and the reason for it.
func Command(dir string) (command, reason string, err error) {
	for _, detect := range []func(dir string) (command, reason string){goCommand, pytestCommand, nodeCommand} {
		if command, reason = detect(dir); command != "" {
			return command, reason, nil
		}
	}
	return "", "", fmt.Errorf("found no Go module, pytest suite or package.json with tests in %s; set the "+
		"command, or the working-directory", dir)
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

func read(dir, name string) []byte {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	data, _ = text.Decode(data)
	return data
}

func pytestCommand(dir string) (command, reason string) {
	switch sign := pytestSign(dir); {
	case sign == "":
		return "", ""
	case exists(dir, "uv.lock"):
		return "uv run pytest", "found " + sign + " and uv.lock"
	default:
		return "pytest", "found " + sign
	}
}

func pytestSign(dir string) string {
	for _, name := range []string{"pyproject.toml", "setup.cfg", "tox.ini"} {
		if bytes.Contains(read(dir, name), []byte("pytest")) {
			return "pytest in " + name
		}
	}
	for _, pattern := range []string{
		"pytest.ini", "pytest.toml", "conftest.py", "test_*.py", "*_test.py",
		"test*/test_*.py", "test*/*/test_*.py", "e2e/test_*.py",
	} {
		if matches, _ := files.Glob(dir, pattern); len(matches) > 0 {
			return files.Relative(dir, matches[0])
		}
	}
	return ""
}

func nodeCommand(dir string) (command, reason string) {
	var manifest struct{ Scripts, Dependencies, DevDependencies map[string]string }
	if json.Unmarshal(read(dir, "package.json"), &manifest) != nil {
		return "", ""
	}
	for _, name := range []string{"test:e2e", "e2e", "test"} {
		// npm init writes a test script that only fails.
		if script := manifest.Scripts[name]; script != "" && !strings.Contains(script, "no test specified") {
			return "npm run " + name, "found the script " + name + " in package.json"
		}
	}
	for _, framework := range [][2]string{
		{"@playwright/test", "npx playwright test"}, {"vitest", "npx vitest run"}, {"jest", "npx jest"},
	} {
		if manifest.Dependencies[framework[0]]+manifest.DevDependencies[framework[0]] != "" {
			return framework[1], "found " + framework[0] + " in package.json"
		}
	}
	return "", ""
}
