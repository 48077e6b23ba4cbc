package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/ledger/wire"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/pipeline/detect"
	"github.com/org/llm-e2e-action/internal/report/console"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/junitinput"
	"github.com/org/llm-e2e-action/internal/runner/process"
	"github.com/org/llm-e2e-action/internal/sys/files"
	"github.com/org/llm-e2e-action/internal/text"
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
	case len(o.Args) == 1 && strings.ContainsAny(o.Args[0], " \n") && !files.Exists(o.Args[0]):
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

	if len(j.options.JUnitInput) > 0 {
		return junitinput.Run(running, j.ledger.Open("the command"), junitinput.Command{Globs: j.options.JUnitInput, Dir: j.dir, Env: env, Spawn: j.spawn})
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

func unexplainedExit(status int, stderr string) result.Problem {
	return result.Problem{
		Kind: result.Unknown, Output: stderr,
		Message: fmt.Sprintf("the command exited with status %d, and no failed test explains that", status),
	}
}
