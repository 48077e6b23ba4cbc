package process

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// endTree kills leader and its descendants at once: Windows has no signal that asks.
func endTree(leader int, _ string) {
	ctx, cancel := context.WithTimeout(context.Background(), gracePeriod)
	defer cancel()
	if exec.CommandContext(ctx, "taskkill", "/T", "/F", "/PID", strconv.Itoa(leader)).Run() != nil {
		if process, err := os.FindProcess(leader); err == nil {
			_ = process.Kill()
		}
	}
}

func shellStatus(state *os.ProcessState) int { return state.ExitCode() }

// Replace runs another program on this process's streams and returns its exit status.
func Replace(path string, args []string, env Env) (int, error) {
	cmd := exec.Command(path, args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = env, os.Stdin, os.Stdout, os.Stderr
	return ExitStatus(cmd.Run())
}
