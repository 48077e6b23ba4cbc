package ginkgo

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/org/llm-e2e-action/internal/calls"
	"github.com/org/llm-e2e-action/internal/ledger/wire"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/gotest/source"
	"github.com/org/llm-e2e-action/internal/runner/note"
	"github.com/org/llm-e2e-action/internal/sys/files"
	"github.com/org/llm-e2e-action/internal/sys/process"
)

// outputDelay is how long ginkgo has to end after an interrupt, and its children to let go of its output.
const outputDelay = 2 * time.Second

// A run is one [Command], with every process that follows from it.
type run struct {
	Command
	ctx                   context.Context
	program, address, dir string
	env                   process.Env
	stdout, stderr        io.Writer
	client                *wire.Client
	redactor              redact.Redactor
}

// A start is one ginkgo process that has ended.
type start struct {
	status int
	output *commandOutput
	// calls tells where its calls to the model are.
	calls calls.Attempt
}

// execute runs the user's command, and then retries its suites one after another, as ginkgo ran them.
func (r *run) execute() (err error) {
	if r.dir, err = os.Getwd(); err != nil {
		return err
	}
	r.flags.WarnOfChanges(r.client)
	written := r.expectReports()
	// ginkgo would stop at a suite whose failure a retry then clears.
	first, err := r.spawn(1, slices.Concat([]string{"--keep-going"}, r.flags.First(written.name), r.packages))
	if err != nil {
		return err
	}
	reports, err := written.read()
	if err != nil {
		return err
	}
	suites := make([]*Suite, len(reports))
	for i, report := range reports {
		suites[i] = NewSuite(cmp.Or(source.ImportPath(report.SuitePath), files.Relative(r.dir, report.SuitePath)),
			r.client, r.redactor)
		r.record(suites[i], report, first)
	}
	r.account(first, reports)
	for i, suite := range suites {
		suite.Retry(r.ctx, func() { err = cmp.Or(err, r.retry(suite, reports[i].SuitePath)) })
	}
	return err
}

func (r *run) retry(suite *Suite, dir string) error {
	scratch, err := os.MkdirTemp("", "llm-e2e-ginkgo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	const name = "report.json"
	again, err := r.spawn(suite.Round(),
		slices.Concat([]string{"--output-dir=" + scratch}, r.flags.ForRound(suite, name), r.target(dir)))
	if err != nil {
		return err
	}
	var reports []Report
	if path := filepath.Join(scratch, name); files.Exists(path) {
		reports, err = ReadReports(path)
	}
	for _, report := range reports {
		r.record(suite, report, again)
	}
	r.account(again, reports)
	return err
}

// target names the suite in dir to ginkgo: by its test binary if the user did, and else by its folder.
func (r *run) target(dir string) []string {
	for _, given := range r.packages {
		if path, err := filepath.Abs(given); err == nil && filepath.Dir(path) == dir {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				return []string{given}
			}
		}
	}
	if relative, err := filepath.Rel(r.dir, dir); err == nil {
		return []string{"./" + filepath.ToSlash(relative)}
	}
	return []string{dir}
}

func (r *run) record(suite *Suite, report Report, from start) {
	suite.Record(report, Launch{
		Directory: r.dir, Calls: from.calls, Whole: processID(1),
		Reproduce: func(focus string) []string {
			return slices.Concat(r.launcher, r.flags.Focused(focus), r.target(report.SuitePath), r.passed)
		},
	})
	if report.SuiteSucceeded || report.SuiteConfig.ParallelTotal <= 1 {
		return
	}
	if testFiles, _ := files.Glob(report.SuitePath, "*_test.go"); len(source.Tests("", testFiles)) > 1 {
		r.client.Warn(suite.name + " also has plain Go tests. While specs fail in parallel, ginkgo does not show whether " +
			"those failed too, so only their last run counts. Move them to a package of their own, and run that with go test.")
	}
}

// account makes a problem of every failure of a process that its reports do not explain. The reports tell only of
// specs, and a retry of those must not clear a plain test, or a suite that died.
func (r *run) account(s start, reports []Report) {
	failed := 0
	for _, report := range reports {
		if !report.SuiteSucceeded {
			failed++
		}
	}
	problem := result.Problem{Kind: result.Unknown, Output: r.redactor.String(s.output.kept.String())}
	switch {
	case r.ctx.Err() != nil:
		return
	case s.output.raced:
		problem.Kind, problem.Message = result.Race, "a data race was detected"
	case s.status == 0:
		return
	case s.output.failedTests > failed:
		problem.Message = "a Go test failed that ginkgo does not report on. Only specs are retried " +
			"here; run plain tests with go test"
	case s.output.failedSuites > failed:
		problem.Message = "a suite failed without a failed spec: it died, did not build, or wrote no JSON report"
	case failed == 0 || s.status != 1:
		problem.Message = fmt.Sprintf("ginkgo exited with status %d, and no failed spec explains that", s.status)
	default:
		return
	}
	r.client.Problem(problem)
}

func (r *run) spawn(round int, args []string) (s start, err error) {
	env := r.env.With(note.AttemptVariable, strconv.Itoa(round))
	if r.client.Settings.WatchesCalls {
		s.calls = calls.Attempt{Caller: "ginkgo" + rand.Text(), Number: round}
		owners := make([]calls.Owner, r.processes())
		for i := range owners {
			owners[i] = calls.Owner{TestID: processID(i + 1), Attempt: round}
		}
		changes, err := wire.Follow(r.address, s.calls.Caller, env, func() []calls.Owner { return owners })
		if err != nil {
			return s, err
		}
		env = env.WithAll(changes)
	}
	s.output = newCommandOutput()
	cmd := exec.CommandContext(r.ctx, r.program, slices.Concat(r.launcher[1:], args, r.passed)...)
	cmd.Env, cmd.Stdin = env, os.Stdin
	cmd.Stdout, cmd.Stderr = io.MultiWriter(r.stdout, s.output), io.MultiWriter(r.stderr, s.output)
	// An interrupt goes to the whole process group, and a second one would make Ginkgo skip its clean-up.
	cmd.Cancel, cmd.WaitDelay = func() error { return nil }, outputDelay
	if s.status, err = process.ExitStatus(cmd.Run()); r.ctx.Err() != nil {
		err = nil
	}
	return s, err
}

// processID stands for one of Ginkgo's processes as the maker of calls to the model, since no spec is known by then.
func processID(n int) result.TestID {
	return result.TestID{Suite: string(Shim), Name: "process " + strconv.Itoa(n)}
}

// processes is how many specs may run at once.
func (r *run) processes() int {
	const most = 1024
	if n := cmp.Or(r.flags.number("procs"), r.flags.number("nodes")); n > 0 {
		return min(n, most)
	}
	if r.flags.on("p") {
		return runtime.NumCPU()
	}
	return 1
}
