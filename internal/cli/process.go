package cli

import (
	"fmt"
	"io"

	"github.com/org/llm-e2e-action/internal/github/actions"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/pipeline"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/report/console"
	"github.com/org/llm-e2e-action/internal/runner/process"
	"github.com/org/llm-e2e-action/internal/text"
)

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
	log := console.NewStream(p.Stderr, redact.New(p.Env))
	for _, fault := range faults {
		message := text.OneLine(fault.Error())
		fmt.Fprintln(log, "llm-e2e:", message)
		actions.New(p.Stdout, p.Env.Get).Annotate(actions.Annotation{Level: "error", Title: "llm-e2e", Message: message})
	}
	return exitUsage
}
