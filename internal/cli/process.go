package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/org/llm-e2e-action/internal/github/actions"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/report"
	"github.com/org/llm-e2e-action/internal/report/console"
	"github.com/org/llm-e2e-action/internal/runner/process"
	"github.com/org/llm-e2e-action/internal/sys/files"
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

func (p Process) redactor(o options.Options) redact.Redactor {
	return redact.New(append(redact.Assignments(o.Command+"\n"+strings.Join(o.Args, " ")), p.Env...), o.Token)
}

func (p Process) console(o options.Options) *console.Console { return console.New(p.redactor(o)) }

// workspace is the folder that reports give paths relative to.
func (p Process) workspace() string {
	dir, _ := filepath.Abs(cmp.Or(p.Env.Get("GITHUB_WORKSPACE"), "."))
	return dir
}

// relative gives a path as later steps need it: the container's own paths mean nothing to them.
func (p Process) relative(path string) string {
	absolute, _ := filepath.Abs(path)
	return files.Relative(p.workspace(), absolute)
}

func (p Process) badUsage(err error) int {
	faults := []error{err}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		faults = joined.Unwrap()
	}
	log := p.console(options.Options{}).Stream(p.Stderr)
	for _, fault := range faults {
		message := text.OneLine(fault.Error())
		fmt.Fprintln(log, "llm-e2e:", message)
		actions.New(p.Stdout, p.Env.Get).Annotate(report.Annotation{Level: "error", Title: "llm-e2e", Message: message})
	}
	return exitUsage
}
