package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/org/llm-e2e-action/internal/console"
	"github.com/org/llm-e2e-action/internal/dashboard"
	"github.com/org/llm-e2e-action/internal/detect"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/process"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/junitinput"
	"github.com/org/llm-e2e-action/internal/shard"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/wire"
)

// A job is one execution of the user's command.
type job struct {
	Process
	options options.Options
	console *console.Console
	log     io.Writer
	ledger  *ledger.Ledger
	// args is the command and dir the absolute folder to run it in; shown is the command as the user wrote it.
	args       []string
	dir, shown string
}

func run(ctx context.Context, p Process, o options.Options) int {
	j := &job{Process: p, options: o, console: p.console(o)}
	j.log = j.console.Stream(p.Stdout)
	if err := j.chooseCommand(); err != nil {
		return p.badUsage(err)
	}
	if err := prepareOutputDir(o.OutputDir); err != nil {
		return p.badUsage(err)
	}
	removeReports(o.OutputDir)
	leg, past := p.redactor(o).String(o.Leg(p.Env.Get("GITHUB_JOB"))), openHistory(ctx, p, o)
	config := ledger.Config{
		Policy: o.Policy, Patterns: o.Patterns, Baseline: past.Baseline(leg), Costly: o.JUnitInput != "",
		Redactor: p.redactor(o), Workspace: p.workspace(), Log: j.log,
	}
	if o.Shard.Count > 0 {
		config.Split = shard.New(o.Shard, past.Durations(leg, past.event.Time))
	}
	j.ledger = ledger.New(config)
	if config.Costly && o.Policy.Gate.Enforced() {
		j.ledger.Warn("With junit-input each sample may run the whole suite, so the regression gate keeps to max-attempts, and catches less.")
	}

	started := time.Now()
	if err := j.execute(ctx); err != nil {
		j.ledger.Problem(result.Problem{Kind: result.Setup, Message: "could not run the command: " + err.Error()})
	}
	found := j.ledger.Finish()
	found.Started, found.Seconds = started.UTC().Truncate(time.Second), time.Since(started).Round(time.Millisecond).Seconds()
	found.Command, found.Directory = p.redactor(o).String(j.shown), p.relative(j.dir)
	found.ID, found.Leg = rand.Text(), leg
	requireTests(&found)
	warnOfSkippedSuites(&found)
	judgeRetryRate(&found, o.MaxRetryRate)
	adviseHostAction(&found, p.Env)
	past.compare(&found)
	past.record(ctx, found)
	found.Warnings = append(found.Warnings, past.warnings...)
	return publish(ctx, p, o, found, dashboard.Summary(past.recorded, leg))
}

func (j *job) chooseCommand() (err error) {
	o := j.options
	if j.dir, err = filepath.Abs(o.WorkingDirectory); err != nil {
		return err
	}
	if info, err := os.Stat(j.dir); err != nil || !info.IsDir() {
		return fmt.Errorf("working-directory: %q is not a folder; did the job check out the repository?", o.WorkingDirectory)
	}
	switch {
	case len(o.Args) > 0 && o.Command != "":
		return errors.New("got both --command and a command after the flags; use one of them")
	case len(o.Args) == 1 && strings.ContainsAny(o.Args[0], " \n") && !isFile(o.Args[0]):
		j.shown = o.Args[0]
	case len(o.Args) > 0:
		j.args, j.shown = o.Args, text.ShellCommand(o.Args...)
		return nil
	case o.Command != "":
		j.shown = o.Command
	default:
		var reason string
		if j.shown, reason, err = detect.Command(j.dir); err != nil {
			return err
		}
		fmt.Fprintf(j.log, "llm-e2e: %s, so the command is: %s\n", reason, j.shown)
	}
	j.args = process.ShellArgs(j.shown, j.Env)
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// execute runs the suite until it ends or is stopped.
func (j *job) execute(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "llm-e2e-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	env, err := j.commandEnv(scratch)
	if err != nil {
		return err
	}
	running, done := j.watch(ctx)
	defer done()
	go j.ledger.ShowProgress(running)

	if j.options.JUnitInput != "" {
		return junitinput.Run(running, j.ledger.Open("the command"), junitinput.Command{Glob: j.options.JUnitInput, Dir: j.dir, Env: env, Spawn: j.spawn})
	}
	return j.executeHooked(running, env, scratch)
}

// executeHooked runs the command once. The frameworks inside it do the retrying.
func (j *job) executeHooked(ctx context.Context, env process.Env, scratch string) error {
	server, err := wire.Listen(j.ledger, wire.Settings{RetryUnit: j.options.RetryUnit, Sharded: j.options.Shard.Count > 0, FirstShard: j.options.Shard.Index == 1})
	if err != nil {
		return err
	}
	defer server.Close()
	if env, err = withHooks(env, scratch, server.Address()); err != nil {
		return err
	}
	status, stderr, err := j.spawn(ctx, env)
	if status != 0 && !j.ledger.ExplainsFailure() {
		j.ledger.Problem(unexplainedExit(status, stderr))
	}
	return err
}

// spawn runs the command once, and returns its exit status and the head and tail of its stderr.
func (j *job) spawn(ctx context.Context, env process.Env) (int, string, error) {
	kept := text.Buffer{Limit: ledger.OutputLimit}
	stdout, stderr := j.console.Stream(j.Stdout), j.console.Stream(io.MultiWriter(&kept, j.Stderr))
	status, err := process.Command{Args: j.args, Dir: j.dir, Env: env, Stdout: stdout, Stderr: stderr}.Run(ctx)
	_, _ = stdout.Close(), stderr.Close()
	return status, kept.String(), err
}

// watch returns a context that ends on a signal or at the timeout, once the ledger knows why.
func (j *job) watch(ctx context.Context) (running context.Context, done func()) {
	running, stop := context.WithCancel(context.Background())
	interrupt := func(kind result.Kind, message string) {
		j.ledger.Interrupt(result.Problem{Kind: kind, Message: message})
		stop()
	}
	ignoreSignal := context.AfterFunc(ctx, func() { interrupt(result.NotRun, "the run was cancelled") })
	ignoreTimeout := func() bool { return false }
	if limit := j.options.Timeout; limit > 0 {
		ignoreTimeout = time.AfterFunc(limit, func() { interrupt(result.Timeout, "the run reached its timeout of "+limit.String()) }).Stop
	}
	return running, func() {
		ignoreSignal()
		ignoreTimeout()
		stop()
	}
}
