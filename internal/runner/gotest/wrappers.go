package gotest

import (
	"runtime"
	"strings"

	"github.com/org/llm-e2e-action/internal/runner"
	"github.com/org/llm-e2e-action/internal/runner/gotest/watch"
	"github.com/org/llm-e2e-action/internal/sys/files"
)

// With its binary kept, a retry is mostly go loading the package's dependencies, and a quarter of that is go collecting
// its own garbage. So go collects only when it nears a memory limit, and env(1) takes both settings away again before
// the tests start. Loading 300 packages takes about a tenth of that limit.
const (
	collectorVariable, lazyCollector = "GOGC", "off"
	memoryVariable, lazyMemoryLimit  = "GOMEMLIMIT", "512MiB"
	envProgram                       = "/usr/bin/env"
)

// canCollectLazily reports whether the retries can run so without a change to anything that the user set.
func (r *run) canCollectLazily(settings goSettings) bool {
	// For another platform, -exec would displace the program that go finds by itself. env takes a path with "=" for a
	// variable.
	return r.binaries.dir != "" && r.env.Get(collectorVariable) == "" && r.env.Get(memoryVariable) == "" &&
		r.invocation.get("exec") == "" && settings.GOOS == runtime.GOOS && settings.GOARCH == runtime.GOARCH &&
		files.Exists(envProgram) && !strings.Contains(r.binaries.dir+r.env.Get(runner.BinaryVariable), "=")
}

// wrapperArgs gives the -exec flag: the programs that stand between go and a test binary, the user's own last.
func (r *run) wrapperArgs(collectsLazily bool) []string {
	var words []string
	if collectsLazily {
		words = []string{envProgram, "-u", collectorVariable, "-u", memoryVariable}
	}
	if r.client.Settings.WatchesCalls {
		words = append(words, quoteForExec(r.env.Get(runner.BinaryVariable)), watch.Command)
	}
	if words == nil {
		return nil
	}
	return []string{"-exec=" + strings.Join(append(words, r.invocation.get("exec")), " ")}
}

// quoteForExec quotes a word of -exec. go splits that value at spaces outside quotes, and knows no escapes.
func quoteForExec(word string) string {
	if strings.Contains(word, "'") {
		return `"` + word + `"`
	}
	return "'" + word + "'"
}
