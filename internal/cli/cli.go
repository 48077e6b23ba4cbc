// Package cli holds the commands, their flags and their exit codes.
package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/org/llm-e2e-action/internal/github/actions"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/pipeline"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/report/console"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/gotest"
	"github.com/org/llm-e2e-action/internal/runner/gotest/ginkgo"
	"github.com/org/llm-e2e-action/internal/runner/gotest/watch"
	"github.com/org/llm-e2e-action/internal/runner/node"
	"github.com/org/llm-e2e-action/internal/runner/playwright"
	"github.com/org/llm-e2e-action/internal/sys/delay"
	"github.com/org/llm-e2e-action/internal/sys/process"
	"github.com/org/llm-e2e-action/internal/text"
)

const (
	exitPassed  = 0
	exitFailed  = 1
	exitUsage   = 2
	exitErrored = 3
)

const usage = `llm-e2e runs an LLM application's e2e suite and retries only failed assertions.

Usage:
  llm-e2e run [flags] [-- COMMAND...]
      run a suite, retry, report
  llm-e2e report [flags] FILE|GLOB...
      merge result.json or JUnit files and report on them
  llm-e2e check [--check NAME[=ARG]]... [--jsonl] [FILE]
      validate text
  llm-e2e dashboard --history FILE
      write the history as one HTML page
  llm-e2e --version

Add --help to a command for its flags.
`

// Main is the llm-e2e command. It returns the exit code.
func Main(p Process) int {
	if node.Shim.Started(p.Args[0]) {
		return p.shimStatus(node.Main(p.Args[1:], p.Env))
	}
	if len(p.Args) > 1 && p.Args[1] == watch.Command {
		return p.shimStatus(watch.Main(p.Args[2:], p.Env, p.Stdout))
	}
	// A large run's record lives to the end, and by default the heap would grow to twice its size.
	debug.SetGCPercent(25)
	// A small run would then collect after every megabyte. This counts as heap, but is never touched and takes no memory.
	defer runtime.KeepAlive(make([]byte, 16<<20))
	ctx, stop := interruptible()
	defer stop()
	if gotest.Shim.Started(p.Args[0]) {
		return p.shimStatus(gotest.Main(ctx, p.Args[1:], p.Env, p.Stdout, p.Stderr))
	}
	if ginkgo.Shim.Started(p.Args[0]) {
		return p.shimStatus(ginkgo.Main(ctx, p.Args[1:], p.Env, p.Stdout, p.Stderr))
	}
	if len(p.Args) < 2 {
		fmt.Fprint(p.Stderr, usage)
		return exitUsage
	}
	switch command, args := p.Args[1], p.Args[2:]; command {
	case "run":
		return withFlags(ctx, p, "llm-e2e run [flags] [-- COMMAND...]", false, args, run)
	case "report":
		return withFlags(ctx, p, "llm-e2e report [flags] FILE|GLOB...", true, args, report)
	case "dashboard":
		return untilSignal(ctx, p, args, writeDashboard)
	case "action":
		return action(ctx, p)
	case playwright.Command:
		return p.shimStatus(playwright.Main(ctx, args, p.Env, p.Stdout, p.Stderr))
	case "version", "-version", "--version":
		fmt.Fprintln(p.Stdout, "llm-e2e", versionText())
		return exitPassed
	case "check":
		return untilSignal(ctx, p, args, check)
	case "help", "-h", "-help", "--help":
		fmt.Fprint(p.Stdout, usage)
		return exitPassed
	default:
		return p.badUsage(fmt.Errorf("unknown command %q; use run, report, check or dashboard", command))
	}
}

func (p Process) shimStatus(status int, err error) int {
	if err != nil {
		fmt.Fprintln(p.Stderr, "llm-e2e:", err)
		return exitErrored
	}
	return status
}

// Action is the action's entry point. Runners start the same binary again under other names, and then it is [Main].
func Action(p Process) int {
	if len(p.Args) == 1 && !gotest.Shim.Started(p.Args[0]) && !ginkgo.Shim.Started(p.Args[0]) && !node.Shim.Started(p.Args[0]) {
		p.Args = []string{p.Args[0], "action"}
	}
	return Main(p)
}

func action(ctx context.Context, p Process) int {
	o, err := options.FromAction(p.Env.Get)
	if err != nil {
		return p.badUsage(err)
	}
	defer p.pipeline(o).ReturnWorkspace()
	return run(ctx, p, o)
}

func report(ctx context.Context, p Process, o options.Options) int {
	if o.Results, o.Args = append(o.Results, o.Args...), nil; len(o.Results) == 0 {
		return p.badUsage(errors.New("report needs files: llm-e2e report [flags] FILE|GLOB"))
	}
	return run(ctx, p, o)
}

func run(ctx context.Context, p Process, o options.Options) int {
	switch {
	case len(o.Results) == 0 && o.MinLegs > 0:
		return p.badUsage(errors.New("min-legs counts the legs of merged results; set it where " +
			"results is set, or on llm-e2e report"))
	case len(o.Results) > 0 && len(o.Args) > 0:
		return p.badUsage(errors.New("--results reports on files instead of running; leave out the command"))
	}
	switch verdict, err := p.pipeline(o).Run(ctx); {
	case err != nil:
		return p.badUsage(err)
	case verdict == result.Passed:
		return exitPassed
	case verdict == result.Failed:
		return exitFailed
	}
	return exitErrored
}

func interruptible() (context.Context, context.CancelFunc) {
	// Unless it is caught, a closed pipe on our output would end the process before the reports.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// untilSignal runs a command that has nothing to save. After a signal it gets a moment to end what it has started, and
// is then left behind, since neither a read from a pipe nor a schema's validation can be interrupted.
func untilSignal(ctx context.Context, p Process, args []string, command func(context.Context, Process, []string) int) int {
	var status int
	if !delay.Finish(ctx, time.Second/2, func() { status = command(ctx, p, args) }) {
		// Standard error may be the pipe that the command is stuck on.
		delay.Finish(ctx, time.Second/2, func() { fmt.Fprintln(p.Stderr, "llm-e2e: interrupted") })
		return exitErrored
	}
	return status
}

func withFlags(ctx context.Context, p Process, synopsis string, interspersed bool,
	args []string, command func(context.Context, Process, options.Options) int) int {
	o, err := options.FromFlags(args, interspersed, p.Env.Get)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(p.Stdout, "Usage: %s\n\n%s", synopsis, options.Usage())
		return exitPassed
	case err != nil:
		return p.badUsage(err)
	}
	return command(ctx, p, o)
}

// version is set when a release is linked.
var version string

func versionText() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return cmp.Or(info.Main.Version, "(devel)")
	}
	return cmp.Or(version, "(devel)")
}

// A Process is what main hands over.
type Process struct {
	// Args starts with the program's name.
	Args           []string
	Env            process.Env
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

func (p Process) pipeline(o options.Options) *pipeline.Pipeline {
	return pipeline.New(o, p.Env, p.Stdout, p.Stderr)
}

func (p Process) badUsage(err error) int {
	faults := []error{err}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		faults = joined.Unwrap()
	}
	secrets := redact.New(p.Env)
	log := console.NewStream(p.Stderr, secrets)
	for _, fault := range faults {
		message := secrets.String(text.OneLine(fault.Error()))
		fmt.Fprintln(log, "llm-e2e:", message)
		actions.New(p.Stdout, p.Env.Get).Annotate(actions.Annotation{Level: "error", Title: "llm-e2e", Message: message})
	}
	return exitUsage
}
