// Package pytest injects a plugin into any pytest that the command starts. The plugin, in llm_e2e_pytest, repeats tests
// inside pytest's own process, so that a session's fixtures start once.
package pytest

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/org/llm-e2e-action/internal/runner"
	"github.com/org/llm-e2e-action/internal/sys/process"
	"github.com/org/llm-e2e-action/internal/text"
)

const module = "llm_e2e_pytest.plugin"

//go:embed llm_e2e_pytest/*.py llm_e2e_tox/*.py llm_e2e_tox-0.dist-info
var plugin embed.FS

// Install writes the plugin below dir.
//
// It is named twice, since a command may well replace one of the variables, as "PYTHONPATH=src pytest" does.
func Install(dir string, _ process.Env) ([]runner.Hook, error) {
	root := filepath.Join(dir, "python")
	home := filepath.Join(root, "llm-e2e-plugin")
	err := os.CopyFS(home, plugin)
	if err == nil {
		// coverage.py leaves out what lies below a virtual environment, as the project's own figures need.
		err = os.WriteFile(filepath.Join(root, "pyvenv.cfg"), nil, 0o644)
	}
	if err != nil {
		return nil, fmt.Errorf("write the pytest plugin: %w", err)
	}
	// The plugin puts the project's own pythonpath back as it loads. Only plugins
	// that the project's addopts names load earlier; the usual folders serve those.
	pythonPath := "pythonpath=" + text.ShellCommand(filepath.ToSlash(home), ".", "src", "tests")
	return []runner.Hook{
		{Variable: "PYTHONPATH", Value: home, Separator: string(os.PathListSeparator)},
		{Variable: "PYTEST_PLUGINS", Value: module, Separator: ","},
		{Variable: "PYTEST_ADDOPTS", Value: text.ShellCommand("-o", pythonPath, "-p", module), Separator: " "},
		{Variable: "TOX_OVERRIDE", Value: toxOverride(), Separator: ";"},
	}, nil
}

// toxOverride serves a tox that does not find llm_e2e_tox, because it ignores PYTHONPATH or was given another. It reaches
// the environments that have no pass_env of their own, in an ini file, tox.toml or pyproject.toml.
func toxOverride() string {
	var overrides []string
	for _, section := range []string{"testenv", "env_run_base", "tool.tox.env_run_base"} {
		overrides = append(overrides, section+".pass_env+=LLM_E2E_*,PYTHONPATH,PYTEST_PLUGINS,PYTEST_ADDOPTS")
	}
	return strings.Join(overrides, ";")
}
