// Package watch stands between go test and a test binary while model calls are watched, through go's -exec flag. It
// makes the binary a caller of its own, and tells the proxy which tests are running when a call arrives.
//
// The times in go's events cannot tell that: go stamps an event when it reads it, which is often after the next test
// has made its call.
package watch

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/org/llm-e2e-action/internal/ledger/wire"
	"github.com/org/llm-e2e-action/internal/sys/process"
)

// Command is the hidden command of llm-e2e that runs [Main].
const Command = "go-exec"

const planVariable = "LLM_E2E_GO_EXEC"

// A Plan is what the wrappers need to know. All of one `go test` of the user's share one, but for the Round.
type Plan struct {
	// Address is that of the ledger, and ID tells this plan from any other of the run.
	Address, ID string
	Round       int
	// Packages is a JSON file with the import path of each package's folder.
	Packages string
}

// InRound returns the plan for the processes of one round.
func (p Plan) InRound(round int) Plan {
	p.Round = round
	return p
}

// Env returns env for go test. The zero plan watches nothing.
func (p Plan) Env(env process.Env) process.Env {
	if p.ID == "" {
		return env
	}
	encoded, _ := json.Marshal(p)
	return env.With(planVariable, string(encoded))
}

// Caller names the test binary of a package, in a form fit for a URL.
func (p Plan) Caller(importPath string) string {
	sum := sha256.Sum256(fmt.Append(nil, p.ID, " ", p.Round, " ", importPath))
	return fmt.Sprintf("go%x", sum[:8])
}

// As go test does with its default timeout, give up on a child that keeps the output open for this long.
const outputDelay = time.Minute

// Main runs the test binary that args name, and returns its exit status.
func Main(args []string, env process.Env, stdout io.Writer) (int, error) {
	var plan Plan
	var importPaths map[string]string
	err := json.Unmarshal([]byte(env.Get(planVariable)), &plan)
	if err != nil || len(args) == 0 {
		return 0, errors.New("only llm-e2e itself runs " + Command)
	}
	if listed, err := os.ReadFile(plan.Packages); err != nil || json.Unmarshal(listed, &importPaths) != nil {
		return 0, fmt.Errorf("the list of packages in %s is gone", plan.Packages)
	}
	output, err := newOutput(stdout, importPaths[env.Get("PWD")], plan.Round)
	if err != nil {
		return 0, err
	}
	env = env.Without(planVariable)
	changes, err := wire.Follow(plan.Address, plan.Caller(output.suite), env, output.running)
	if err != nil {
		return 0, err
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = env.WithAll(changes), os.Stdin, output.pipe, output.pipe
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	go func() {
		for received := range signals {
			// An interrupt goes to the whole process group, and so has reached the tests already.
			if received != os.Interrupt {
				_ = cmd.Process.Signal(received)
			}
		}
	}()
	status, err := process.ExitStatus(cmd.Wait())
	if !output.finish(outputDelay) {
		return 0, fmt.Errorf("a process that the tests started still holds their output %v after they ended", outputDelay)
	}
	return status, err
}
