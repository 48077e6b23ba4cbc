//go:build unix

package process

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// endTree ends the process group of leader and every process whose environment
// holds mark. They get the grace period to report what they know.
func endTree(leader int, mark string) {
	signal := func(sig syscall.Signal) (found bool) {
		found = syscall.Kill(-leader, sig) == nil
		for _, pid := range marked(mark) {
			if group, _ := syscall.Getpgid(pid); group != leader {
				found = syscall.Kill(pid, sig) == nil || found
			}
		}
		return found
	}
	signal(syscall.SIGINT)
	for deadline := time.Now().Add(gracePeriod); signal(0) && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	signal(syscall.SIGKILL)
}

// marked finds nothing on systems without /proc.
func marked(mark string) (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		if environ, err := os.ReadFile(file); err == nil && bytes.Contains(environ, []byte(mark)) {
			if pid, err := strconv.Atoi(filepath.Base(filepath.Dir(file))); err == nil {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

func shellStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// Replace turns this process into another program. It returns only on an error.
func Replace(path string, args []string, env Env) (int, error) {
	return 0, syscall.Exec(path, append([]string{path}, args...), env)
}
