package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
)

// A measurement is one run of a command.
type measurement struct {
	seconds float64
	// peakBytes adds up the peak resident memory of each llm-e2e process.
	peakBytes int
	attempts  int
}

func (m measurement) String() string                 { return fmt.Sprintf("%.2f s", m.seconds) }
func (m measurement) over(other measurement) float64 { return m.seconds / other.seconds }

// compare runs the commands in turn, so many times after a run that warms the
// caches, and returns the median of each.
func (s suite) compare(times int, commands ...string) ([]measurement, error) {
	medians := make([]measurement, len(commands))
	dir, err := os.MkdirTemp("", "benchmark-")
	if err != nil {
		return medians, err
	}
	defer os.RemoveAll(dir)
	if err := s.write(dir); err != nil {
		return medians, err
	}
	if _, err := s.run(dir, map[bool]string{true: pytest + " --collect-only", false: goTest + " -run None"}[s.python]); err != nil {
		return medians, err
	}
	all := make([][]measurement, len(commands))
	for range times {
		for i, command := range commands {
			m, err := s.run(dir, command)
			// Without retries, the scripted failures stay failures.
			if err != nil && (command != goTest || s.failEvery == 0) {
				return medians, fmt.Errorf("%s: %w", command, err)
			}
			all[i] = append(all[i], m)
		}
	}
	for i := range all {
		slices.SortFunc(all[i], func(a, b measurement) int { return cmp.Compare(a.seconds, b.seconds) })
		medians[i] = all[i][times/2]
	}
	return medians, nil
}

func (s suite) run(dir, command string) (m measurement, err error) {
	state, err := os.MkdirTemp(dir, ".state-")
	if err != nil {
		return m, err
	}
	words := strings.Fields(command)
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "STATE="+state)
	done, peak := make(chan struct{}), make(chan int, 1)
	if s.output > 0 {
		go func() { peak <- watchMemory(cmd.Path, done) }()
	} else {
		peak <- 0
	}
	started := time.Now()
	err = cmd.Run()
	m.seconds = time.Since(started).Seconds()
	close(done)
	m.peakBytes = <-peak
	if err != nil || words[0] != "llm-e2e" {
		return m, err
	}
	data, _ := os.ReadFile(filepath.Join(dir, "llm-e2e-results", "result.json"))
	run, err := result.Decode(data)
	if m.attempts = result.Count(run.Tests).Attempts; err == nil && len(run.Tests) != s.files*s.tests {
		err = fmt.Errorf("%d of %d tests were reported", len(run.Tests), s.files*s.tests)
	}
	return m, err
}

// watchMemory polls the high-water marks of the processes that run binary, until done.
func watchMemory(binary string, done <-chan struct{}) (total int) {
	peaks := map[string]int{}
	for {
		links, _ := filepath.Glob("/proc/[0-9]*/exe")
		for _, link := range links {
			if target, _ := os.Readlink(link); target != binary {
				continue
			}
			status, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "status"))
			_, line, _ := bytes.Cut(status, []byte("VmHWM:"))
			var kilobytes int
			if _, err := fmt.Sscan(string(line), &kilobytes); err == nil {
				total += 1024 * max(kilobytes-peaks[link], 0)
				peaks[link] = max(kilobytes, peaks[link])
			}
		}
		select {
		case <-done:
			return total
		case <-time.After(20 * time.Millisecond):
		}
	}
}
