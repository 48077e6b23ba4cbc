package gotest

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/note"
	"github.com/org/llm-e2e-action/internal/sys/process"
	"github.com/org/llm-e2e-action/internal/text"
)

var plainBuildFailure = regexp.MustCompile(`^FAIL\s+(\S+) \[(?:build|setup) failed\]`)

// go waits for its test binaries after an interrupt, and one may ignore it.
const interruptDelay = 1500 * time.Millisecond

// A testProcess is one go test process, of one package or of many.
type testProcess struct {
	run   *run
	args  []string
	round int
	// collectsLazily is true if go runs with [lazyCollector].
	collectsLazily bool
	// suiteOf finds the suite that a package's events belong to.
	suiteOf func(importPath string) *suite
	// ended is called when go has finished with a package.
	ended func(s *suite, crashed bool)

	streams map[string]*stream
	// builds holds the compiler's output by the import path that go gives it.
	builds     map[string]*text.Buffer
	stderr     text.Buffer
	someFailed bool
}

// execute runs the process to its end, and records its tests as they finish.
func (p *testProcess) execute() { p.conclude(p.spawn(p.read)) }

func (p *testProcess) read(stdout io.Reader) error {
	p.streams, p.builds = map[string]*stream{}, map[string]*text.Buffer{}
	return readEvents(stdout, p.handle)
}

// conclude takes the end of the process. A failure that no package explains is a problem.
func (p *testProcess) conclude(status int, err error) {
	for importPath := range p.streams {
		p.endPackage(event{Package: importPath})
	}
	switch stderr := p.run.redactor.String(p.stderr.String()); {
	case p.run.ctx.Err() != nil:
	case err != nil:
		p.run.client.Problem(result.Problem{Kind: result.Setup, Message: "could not run go test: " + err.Error()})
	case status != 0 && !p.someFailed, status > 1:
		p.run.client.Problem(result.Problem{
			Kind: result.Setup, Output: stderr,
			Message: fmt.Sprintf("go test exited with status %d%s", status, cause(text.LastLine(stderr))),
		})
	}
}

func (p *testProcess) spawn(read func(stdout io.Reader) error) (status int, err error) {
	p.stderr = newBuffer()
	cmd := exec.CommandContext(p.run.ctx, p.run.goPath, p.args...)
	cmd.Dir, cmd.Env = p.run.dir, p.run.watch.InRound(p.round).Env(p.run.env).With(note.AttemptVariable, strconv.Itoa(p.round))
	if p.collectsLazily {
		cmd.Env = process.Env(cmd.Env).With(collectorVariable, lazyCollector).With(memoryVariable, lazyMemoryLimit)
	}
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, interruptDelay
	cmd.Stderr = io.MultiWriter(p.run.printer.stderr, &p.stderr)
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	readErr := read(stdout)
	status, err = process.ExitStatus(cmd.Wait())
	return status, cmp.Or(err, readErr)
}

func (p *testProcess) handle(e event, line []byte) {
	p.run.printer.event(e, line)
	switch {
	case e.Action == "build-output":
		if p.builds[e.ImportPath] == nil {
			buffer := newBuffer()
			p.builds[e.ImportPath] = &buffer
		}
		p.builds[e.ImportPath].Add(e.Output)
	case e.Action == "":
		// Before Go 1.24 a failed build is a plain line, and nothing else tells of it.
		if match := plainBuildFailure.FindSubmatch(line); match != nil {
			p.endPackage(event{Action: "fail", Package: string(match[1]), FailedBuild: string(match[1])})
		}
	case e.Package == "":
	case e.Test == "" && (e.Action == "pass" || e.Action == "fail" || e.Action == "skip"):
		p.endPackage(e)
	default:
		p.stream(e.Package).handle(e)
	}
}

func (p *testProcess) stream(importPath string) *stream {
	if p.streams[importPath] == nil {
		p.streams[importPath] = newStream(p.suiteOf(importPath).observe)
	}
	return p.streams[importPath]
}

func (p *testProcess) endPackage(e event) {
	events, s := p.stream(e.Package), p.suiteOf(e.Package)
	delete(p.streams, e.Package)
	end := ending{action: e.Action, buildFailed: e.FailedBuild != ""}
	if output := p.builds[e.FailedBuild]; output != nil {
		end.buildOutput = output.String()
	}
	p.someFailed = p.someFailed || e.Action == "fail"
	p.ended(s, s.conclude(events, end))
}

// newProcess prepares a process of some tests of this package alone.
func (s *suite) newProcess(tests selection, round int) *testProcess {
	r := s.run
	// The linker would inherit the memory limit, and a large binary needs more.
	collectsLazily := r.lazyRetries && s.processes > 0 && r.binaries.holds(s.name)
	extra := slices.Concat(tests.args(), r.coverage.args(), r.binaries.args(s.name), r.wrapperArgs(collectsLazily))
	return &testProcess{
		run: r, round: round, collectsLazily: collectsLazily,
		args:    s.invocation().testArgs(r.invocation.target(s.name), s.processes > 0, extra...),
		suiteOf: func(string) *suite { return s },
		ended:   func(_ *suite, crashed bool) { s.crashed = crashed },
	}
}

// runProcess runs some tests of this package, and reports whether the binary crashed.
func (s *suite) runProcess(tests selection) (crashed bool) { return s.runRound(tests, s.Round()) }

// runRound is runProcess for a round of any number, as the specs count their own.
func (s *suite) runRound(tests selection, round int) (crashed bool) {
	defer s.run.slots.take()()
	if s.run.ctx.Err() != nil {
		return false
	}
	before := s.processes
	s.crashed = false
	s.newProcess(tests, round).execute()
	s.concludeSpecs()
	s.broken = s.broken || s.processes == before
	return s.crashed
}
