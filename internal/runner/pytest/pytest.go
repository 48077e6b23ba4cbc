// Package pytest injects a plugin into any pytest that the command starts.
package pytest

import (
	"github.com/org/llm-e2e-action/internal/process"
	"github.com/org/llm-e2e-action/internal/runner"
)

// Install writes the plugin below dir.
func Install(dir string, env process.Env) ([]runner.Hook, error) { return nil, nil }
