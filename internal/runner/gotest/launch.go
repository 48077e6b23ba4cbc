package gotest

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/note"
	"github.com/org/llm-e2e-action/internal/runner/process"
	"github.com/org/llm-e2e-action/internal/text"
)

var plainBuildFailure = regexp.MustCompile(`^FAIL\s+(\S+) \[(?:build|setup) failed\]`)

// go waits for its test binaries after an interrupt, and one may ignore it.
const interruptDelay = 1500 * time.Millisecond

// A launch is one go test process, of one package or of many.
type launch struct {
	run   *run
	args  []string
	round int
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

// execute runs the process to its end, and files its tests as they finish.
func (l *launch) execute() { l.conclude(l.spawn(l.read)) }

func (l *launch) read(stdout io.Reader) error {
	l.streams, l.builds = map[string]*stream{}, map[string]*text.Buffer{}
	return readEvents(stdout, l.handle)
}

// conclude takes the end of the process. A failure that no package explains is a problem.
func (l *launch) conclude(status int, err error) {
	for importPath := range l.streams {
		l.endPackage(event{Package: importPath})
	}
	switch stderr := l.run.redactor.String(l.stderr.String()); {
	case l.run.ctx.Err() != nil:
	case err != nil:
		l.run.client.Problem(result.Problem{Kind: result.Setup, Message: "could not run go test: " + err.Error()})
	case status != 0 && !l.someFailed, status > 1:
		l.run.client.Problem(result.Problem{
			Kind: result.Setup, Output: stderr,
			Message: fmt.Sprintf("go test exited with status %d%s", status, cause(text.LastLine(stderr))),
		})
	}
}

func (l *launch) spawn(read func(stdout io.Reader) error) (status int, err error) {
	l.stderr = newBuffer()
	cmd := exec.CommandContext(l.run.ctx, l.run.goPath, l.args...)
	cmd.Dir, cmd.Env = l.run.dir, l.run.env.With(note.AttemptVariable, strconv.Itoa(l.round))
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, interruptDelay
	cmd.Stderr = io.MultiWriter(l.run.printer.stderr, &l.stderr)
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	readErr := read(stdout)
	if status, err = process.ExitStatus(cmd.Wait()); err == nil {
		err = readErr
	}
	return status, err
}

func (l *launch) handle(e event, line []byte) {
	l.run.printer.event(e, line)
	switch {
	case e.Action == "build-output":
		if l.builds[e.ImportPath] == nil {
			buffer := newBuffer()
			l.builds[e.ImportPath] = &buffer
		}
		l.builds[e.ImportPath].Add(e.Output)
	case e.Action == "":
		// Before Go 1.24 a failed build is a plain line, and nothing else tells of it.
		if match := plainBuildFailure.FindSubmatch(line); match != nil {
			l.endPackage(event{Action: "fail", Package: string(match[1]), FailedBuild: string(match[1])})
		}
	case e.Package == "":
	case e.Test == "" && (e.Action == "pass" || e.Action == "fail" || e.Action == "skip"):
		l.endPackage(e)
	default:
		l.stream(e.Package).handle(e)
	}
}

func (l *launch) stream(importPath string) *stream {
	if l.streams[importPath] == nil {
		l.streams[importPath] = newStream(l.suiteOf(importPath).observe)
	}
	return l.streams[importPath]
}

func (l *launch) endPackage(e event) {
	events, s := l.stream(e.Package), l.suiteOf(e.Package)
	delete(l.streams, e.Package)
	end := ending{action: e.Action, buildFailed: e.FailedBuild != ""}
	if output := l.builds[e.FailedBuild]; output != nil {
		end.buildOutput = output.String()
	}
	l.someFailed = l.someFailed || e.Action == "fail"
	l.ended(s, s.conclude(events, end))
}

// newLaunch prepares a launch of some tests of this package alone.
func (s *suite) newLaunch(tests selection, round int) *launch {
	r := s.run
	return &launch{
		run: r, round: round,
		args:    r.invocation.testArgs(r.invocation.target(s.name), s.launches > 0, append(tests.args(), r.coverage.args()...)...),
		suiteOf: func(string) *suite { return s },
		ended:   func(_ *suite, crashed bool) { s.crashed = crashed },
	}
}

// launch runs some tests of this package, and reports whether the binary crashed.
func (s *suite) launch(tests selection) (crashed bool) {
	defer s.run.slots.take()()
	if s.run.ctx.Err() != nil {
		return false
	}
	before := s.launches
	s.crashed = false
	s.newLaunch(tests, s.round).execute()
	s.broken = s.broken || s.launches == before
	return s.crashed
}
