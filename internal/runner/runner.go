// Package runner holds what the packages below it share. Each of those connects one test framework to the ledger: it
// observes attempts, records them, and repeats a test when it is told to.
package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// BinaryVariable tells the command where our binary is. The Python and JavaScript clients run `llm-e2e check` with it.
const BinaryVariable = "LLM_E2E_BIN"

// LinkSelf makes our own binary available as the program name in dir, and returns its path.
func LinkSelf(dir, name string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("find the llm-e2e binary: %w", err)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	link := filepath.Join(dir, name)
	if runtime.GOOS != "windows" {
		return link, os.Symlink(self, link)
	}
	// Symbolic links need a privilege there, and hard links cannot cross drives.
	link += ".exe"
	data, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	return link, os.WriteFile(link, data, 0o755)
}
