package runner

import (
	"encoding/json"
	"strings"

	"github.com/org/llm-e2e-action/internal/ledger/wire"
	"github.com/org/llm-e2e-action/internal/sys/process"
)

// hooksVariable lists the hooks as JSON, so that a runner in any language can remove them all.
const hooksVariable = "LLM_E2E_HOOKS"

// A Hook is an entry that a runner needs at the front of a list in the environment.
type Hook struct {
	Variable  string `json:"variable"`
	Value     string `json:"value"`
	Separator string `json:"separator"`
}

// WithHooks returns env with the hooks in place and the ledger's address set.
func WithHooks(env process.Env, address string, hooks []Hook) process.Env {
	for _, hook := range hooks {
		env = env.Prepend(hook.Variable, hook.Value, hook.Separator)
	}
	list, _ := json.Marshal(hooks)
	return env.With(hooksVariable, string(list)).With(wire.AddressVariable, address)
}

func installed(env process.Env) (hooks []Hook) {
	_ = json.Unmarshal([]byte(env.Get(hooksVariable)), &hooks)
	return hooks
}

// Rehook puts back the hooks in variable, if the command has replaced its value.
func Rehook(env process.Env, variable string) process.Env {
	for _, hook := range installed(env) {
		if hook.Variable == variable && !strings.Contains(env.Get(variable), hook.Value) {
			env = env.Prepend(variable, hook.Value, hook.Separator)
		}
	}
	return env
}

// Unhook undoes [WithHooks], and keeps what the command has added since. Tests
// get this environment, so that one which starts a framework itself is left alone.
func Unhook(env process.Env) process.Env {
	for _, hook := range installed(env) {
		padded := hook.Separator + env.Get(hook.Variable) + hook.Separator
		padded = strings.Replace(padded, hook.Separator+hook.Value+hook.Separator, hook.Separator, 1)
		env = env.Without(hook.Variable)
		if rest := strings.TrimSuffix(strings.TrimPrefix(padded, hook.Separator), hook.Separator); rest != "" {
			env = env.With(hook.Variable, rest)
		}
	}
	return env.Without(hooksVariable, wire.AddressVariable)
}
