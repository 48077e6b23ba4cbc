package cli

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/org/llm-e2e-action/internal/console"
	"github.com/org/llm-e2e-action/internal/files"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/process"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/runner/gotest"
	"github.com/org/llm-e2e-action/internal/wire"
)

// runtimeVariables let their holder act as the job: upload artifacts, poison
// caches, or get an OIDC token. A model with tools must not find them.
var runtimeVariables = []string{
	"ACTIONS_RUNTIME_TOKEN", "ACTIONS_RUNTIME_URL", "ACTIONS_RESULTS_URL", "ACTIONS_CACHE_URL",
	"ACTIONS_ID_TOKEN_REQUEST_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_URL",
}

func (p Process) redactor(o options.Options) redact.Redactor { return redact.New(p.Env, o.Token) }

func (p Process) console(o options.Options) *console.Console { return console.New(p.redactor(o)) }

// workspace is the folder that reports give paths relative to.
func (p Process) workspace() string {
	dir, _ := filepath.Abs(cmp.Or(p.Env.Get("GITHUB_WORKSPACE"), "."))
	return dir
}

// returnWorkspace undoes a side effect of running as the container's root:
// later steps, and the next checkout, could not change the files left behind.
func (p Process) returnWorkspace() {
	if p.Env.Get("GITHUB_WORKSPACE") != "" {
		files.GiveToOwner(p.workspace())
	}
	if home := p.Env.Get("HOME"); home == "/github/home" {
		files.GiveToOwner(home)
	}
}

// commandEnv is the environment of the user's command, with each runner's hook, which it keeps in hooks.
func (p Process) commandEnv(hooks, address string) (process.Env, error) {
	env := p.Env.Without(runtimeVariables...).Without(wire.AttemptVariable).With(wire.AddressVariable, address)
	for _, input := range options.Inputs {
		env = env.Without(input.Variable())
	}
	// Old releases of setup-go export a GOROOT that no container can see.
	if _, err := os.Stat(env.Get("GOROOT")); err != nil {
		env = env.Without("GOROOT")
	}
	return gotest.Install(hooks, env)
}
