package pipeline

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

	"github.com/org/llm-e2e-action/internal/calls"
	"github.com/org/llm-e2e-action/internal/gate"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/ledger/shard"
	"github.com/org/llm-e2e-action/internal/ledger/wire"
	"github.com/org/llm-e2e-action/internal/pipeline/detect"
	"github.com/org/llm-e2e-action/internal/pipeline/merge"
	"github.com/org/llm-e2e-action/internal/report/console"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/junitinput"
	"github.com/org/llm-e2e-action/internal/runner/unhooked"
	"github.com/org/llm-e2e-action/internal/sys/files"
	"github.com/org/llm-e2e-action/internal/sys/process"
	"github.com/org/llm-e2e-action/internal/text"
)

// An execution is the source of results that runs the user's command.
type execution struct {
	*Pipeline
	ledger *ledger.Ledger
	gate   *gate.Gate
	// watcher is nil unless model calls are watched.
	watcher *calls.Watcher
	// args is the command and dir the absolute folder to run it in; shown is the command as the user wrote it.
	args       []string
	dir, shown string
}

func (p *Pipeline) newExecution() (x *execution, err error) {
	o := p.options
	x = &execution{Pipeline: p, shown: o.Command}
	if x.dir, err = filepath.Abs(o.WorkingDirectory); err != nil {
		return nil, err
	}
	if info, err := os.Stat(x.dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("working-directory: %q is not a folder; did the job check out the repository?", o.WorkingDirectory)
	}
	if o.Calls.Mode != "" {
		if x.watcher, err = calls.New(o.Calls, p.env, p.redactor); err != nil {
			return nil, err
		}
	}
	switch {
	case len(o.Args) > 0 && o.Command != "":
		return nil, errors.New("got both --command and a command after the flags; use one of them")
	case len(o.Args) == 1 && strings.ContainsAny(o.Args[0], " \n") && !files.Exists(o.Args[0]):
		x.shown = o.Args[0]
	case len(o.Args) > 0:
		x.args, x.shown = o.Args, text.ShellCommand(o.Args...)
		return x, nil
	case o.Command == "":
		var reason string
		if x.shown, reason, err = detect.Command(x.dir); err != nil {
			return nil, err
		}
		fmt.Fprintf(p.log, "llm-e2e: %s, so the command is: %s\n", reason, x.shown)
	}
	x.args = process.ShellArgs(x.shown, p.env)
	return x, nil
}

func (x *execution) collect(ctx context.Context) []merge.Part {
	o := x.options
	identity := x.identity()
	x.gate = x.newGate(identity)
	x.gate.Earlier = func(id result.TestID) result.EarlierAttempts { return x.memory.Attempts(x.workflow(), x.leg, id) }
	config := ledger.Config{
		Policy: o.Policy, Patterns: o.Patterns, Redactor: x.redactor, Workspace: x.workspace, Log: x.log, Calls: x.watcher,
		Gate: x.gate,
	}
	if o.Shard.Count > 0 {
		config.Split = shard.New(o.Shard, x.history.before.Durations(x.historyLeg(x.history.before, identity), x.event.Time))
	}
	x.ledger = ledger.New(config)
	if config.Gate.Costly && o.Gate.Enforced() {
		x.ledger.Warn("With junit-input each sample may run the whole suite, so the regression gate keeps to " +
			"max-attempts, and catches less.")
	}
	started := time.Now()
	scratch, err := os.MkdirTemp("", "llm-e2e-")
	if err == nil {
		defer os.RemoveAll(scratch)
		err = x.execute(ctx, scratch)
	}
	if err != nil {
		x.ledger.Problem(result.Problem{Kind: result.Setup, Message: "could not run the command: " + err.Error()})
	}
	run := x.ledger.Finish()
	run.Started, run.Seconds = started.UTC().Truncate(time.Second), time.Since(started).Round(time.Millisecond).Seconds()
	run.ID, run.Leg, run.Command, run.Directory = rand.Text(), x.leg, x.redactor.String(x.shown), x.relative(x.dir)
	run.Step, run.OffDefaultBranch = identity.Step, identity.OffDefaultBranch
	for i, test := range run.Tests {
		run.Tests[i].Earlier = x.gate.Earlier(test.ID())
	}
	x.finishWatching(&run)
	gate.WarnOfSkippedSuites(&run)
	return []merge.Part{{Run: run}}
}

func (x *execution) gateFor(result.Run) *gate.Gate { return x.gate }

func (x *execution) join(parts []merge.Part) result.Run {
	adviseHostAction(&parts[0].Run, x.env)
	return parts[0].Run
}

// execute runs the suite until it ends or is stopped.
func (x *execution) execute(ctx context.Context, scratch string) error {
	env, err := x.commandEnv(scratch)
	if err == nil {
		env, err = x.startWatching(env, scratch)
	}
	if err != nil {
		return err
	}
	running, done := x.watch(ctx)
	defer done()
	go x.ledger.ShowProgress(running)

	if len(x.options.JUnitInput) > 0 {
		command := junitinput.Command{Globs: x.options.JUnitInput, Dir: x.dir, Env: env, Spawn: x.spawn}
		return junitinput.Run(running, x.ledger.Open("the command"), command)
	}
	return x.executeHooked(running, env, scratch)
}

// executeHooked runs the command once. The frameworks inside it do the retrying.
func (x *execution) executeHooked(ctx context.Context, env process.Env, scratch string) error {
	o := x.options
	server, err := wire.Listen(x.ledger, x.watcher, wire.Settings{
		RetryUnit: o.RetryUnit, Sharded: o.Shard.Count > 0, FirstShard: o.Shard.Index == 1,
	})
	if err != nil {
		return err
	}
	defer server.Close()
	if env, err = x.asNewCaller(env); err != nil {
		return err
	}
	if env, err = withHooks(env, scratch, server.Address()); err != nil {
		return err
	}
	output := unhooked.NewDetector(x.ledger.Sessions)
	status, stderr, err := x.start(ctx, env, output.Stream(), output.Stream())
	if message := output.Finding(); message != "" {
		x.ledger.Problem(result.Problem{Kind: result.NotRun, Message: message})
	} else if sessions, _ := x.ledger.Sessions(); len(sessions) == 0 && status == 0 && err == nil && ctx.Err() == nil {
		x.ledger.Problem(result.Problem{Kind: result.NotRun, Message: unhooked.NoFramework})
	}
	if status != 0 && !x.ledger.ExplainsFailure() {
		message := fmt.Sprintf("the command exited with status %d, and no failed test explains that", status)
		x.ledger.Problem(result.Problem{Kind: result.Unknown, Message: message, Output: stderr})
	}
	return err
}

// asNewCaller makes a start of the command a caller of its own, so that a later round's answer cannot heal an earlier
// round's fault.
func (x *execution) asNewCaller(env process.Env) (process.Env, error) {
	if x.watcher == nil {
		return env, nil
	}
	changes, err := x.watcher.Identify("", env)
	return env.WithAll(changes), err
}

// spawn runs the command once, and returns its exit status and the head and tail of its stderr.
func (x *execution) spawn(ctx context.Context, env process.Env) (int, string, error) {
	env, err := x.asNewCaller(env)
	if err != nil {
		return 0, "", err
	}
	return x.start(ctx, env, io.Discard, io.Discard)
}

// start is spawn with env as it is. It also copies the command's output to the two writers.
func (x *execution) start(ctx context.Context, env process.Env, outCopy, errCopy io.Writer) (int, string, error) {
	// Once the command has exited, the rest of its output must be taken in at once, or it would be cut off.
	running, exited := context.WithCancel(ctx)
	defer exited()
	kept := text.Buffer{Limit: result.OutputLimit}
	stdout := console.NewStream(x.queue.Paced(running, x.stdout), x.redactor)
	stderr := console.NewStream(io.MultiWriter(&kept, x.queue.Paced(running, x.stderr)), x.redactor)
	status, err := process.Command{
		Args: x.args, Dir: x.dir, Env: env, Exited: exited,
		Stdout: io.MultiWriter(outCopy, stdout), Stderr: io.MultiWriter(errCopy, stderr),
	}.Run(ctx)
	_, _ = stdout.Close(), stderr.Close()
	return status, kept.String(), err
}

// watch returns a context that ends on a signal or at the timeout, once the ledger knows why.
func (x *execution) watch(ctx context.Context) (running context.Context, done func()) {
	running, stop := context.WithCancel(context.Background())
	interrupt := func(kind result.Kind, message string) {
		x.ledger.Interrupt(result.Problem{Kind: kind, Message: message})
		stop()
	}
	ignoreSignal := context.AfterFunc(ctx, func() { interrupt(result.NotRun, "the run was cancelled") })
	ignoreTimeout := func() bool { return false }
	if limit := x.options.Timeout; limit > 0 {
		timeOut := func() { interrupt(result.Timeout, "the run reached its timeout of "+limit.String()) }
		ignoreTimeout = time.AfterFunc(limit, timeOut).Stop
	}
	return running, func() {
		ignoreSignal()
		ignoreTimeout()
		stop()
	}
}
