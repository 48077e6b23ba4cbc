// Package node hooks into any vitest or jest that the command starts.
package node

import (
	"github.com/org/llm-e2e-action/internal/process"
	"github.com/org/llm-e2e-action/internal/runner"
)

// Install writes the hook below dir.
func Install(dir string, env process.Env) ([]runner.Hook, error) { return nil, nil }
