package gotest

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/runner/note"
)

// A printer writes what the user's flags would have made go test write, so
// that the log looks familiar and a pipe after `go test` still works.
type printer struct {
	json, verbose bool
	stderr        io.Writer
	redactor      redact.Redactor

	mu     sync.Mutex
	stdout io.Writer
	// pending gathers lines, as a write for each would cost more than the tests.
	pending []byte
}

const (
	flushBytes = 32 << 10
	flushDelay = 20 * time.Millisecond
)

func (p *printer) print(s string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.pending) == 0 {
		time.AfterFunc(flushDelay, p.flush)
	}
	if p.pending = append(p.pending, s...); len(p.pending) > flushBytes {
		p.write()
	}
}

func (p *printer) flush() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.write()
}

func (p *printer) write() {
	if len(p.pending) > 0 {
		_, _ = io.WriteString(p.stdout, p.redactor.String(string(p.pending)))
		p.pending = p.pending[:0]
	}
}

func (p *printer) quiet() bool { return !p.json && !p.verbose }

// event passes on every attempt's output under -json and -v.
func (p *printer) event(e event, line []byte) {
	switch {
	case e.Key == note.Key || strings.HasPrefix(e.Output, "=== ATTR ") && strings.Contains(e.Output, " "+note.Key+" "):
	case p.json || e.Action == "":
		p.print(string(line))
	case e.Action == "build-output":
		_, _ = io.WriteString(p.stderr, e.Output)
	case p.verbose && e.Action == "output", strings.HasPrefix(e.Test, "Benchmark") && !frameLine.MatchString(e.Output):
		p.print(e.Output)
	}
}

// failure shows the output of an attempt that leaves its test red.
func (p *printer) failure(x *execution) {
	if p.quiet() {
		p.print(fmt.Sprintf("--- FAIL: %s (%.2fs)\n%s", x.name, x.seconds, x.output.String()))
	}
}

// quarantined shows a test that failed in quarantine as skipped.
func (p *printer) quarantined(suite, test string) {
	line := fmt.Sprintf("--- SKIP: %s (it failed, but is in quarantine)\n", test)
	if p.json {
		skip, _ := json.Marshal(map[string]string{"Action": "skip", "Package": suite, "Test": test})
		line = string(skip) + "\n"
	}
	p.print(line)
}

// outside shows what a failed package printed outside its tests.
func (p *printer) outside(output string, passed bool) {
	if p.quiet() && !passed {
		p.print(output)
	}
}

// result prints the line that go gave the package's first process, corrected by the retries.
func (p *printer) result(line string, retried, red bool) {
	switch {
	case p.json || line == "" || p.verbose && !retried:
	case retried && red:
		p.print("FAIL" + line[len("FAIL"):] + "\n")
	case retried:
		p.print("ok  " + line[len("FAIL"):] + "\t(before retries)\n")
	default:
		p.print(line + "\n")
	}
}
