// Package node hooks into any vitest or jest that the command starts.
//
// The hook is the JavaScript in the folder of that name, which every node
// process preloads. Neither framework has a public way to run a test again at
// another's word, so the hook wraps the one function of each that runs a test,
// as the framework's source is read. Nothing on disk is changed, and a test
// file that ran without the hook is a problem.
package node

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/org/llm-e2e-action/internal/process"
	"github.com/org/llm-e2e-action/internal/runner"
)

//go:embed hook/*.cjs
var hook embed.FS

// Install writes the hook below dir.
func Install(dir string, _ process.Env) ([]runner.Hook, error) {
	dir = filepath.Join(dir, "node")
	if err := os.CopyFS(dir, hook); err != nil {
		return nil, fmt.Errorf("install the hook for vitest and jest: %w", err)
	}
	// NODE_OPTIONS knows double quotes, and backslashes inside them.
	preload := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(dir, "hook", "preload.cjs"))
	return []runner.Hook{{Variable: "NODE_OPTIONS", Value: `--require "` + preload + `"`, Separator: " "}}, nil
}
