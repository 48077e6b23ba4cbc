// Package actions talks to the GitHub Actions runner: annotations, outputs and
// the job summary. Outside a workflow it does nothing.
package actions

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/sethvargo/go-githubactions"
)

// A Runner is the Actions runner that started us.
type Runner struct {
	action *githubactions.Action
	getenv func(string) string
}

// New returns a runner that reads workflow commands from log.
func New(log io.Writer, getenv func(string) string) Runner {
	return Runner{githubactions.New(githubactions.WithWriter(log), githubactions.WithGetenv(getenv)), getenv}
}

// present reports whether we are inside a workflow.
func (r Runner) present() bool {
	return r.getenv("GITHUB_ACTIONS") == "true" || r.getenv("GITHUB_OUTPUT") != "" || r.getenv("GITHUB_STEP_SUMMARY") != ""
}

// The runner reads one command from a line, but other readers of the log may not stop there.
var inert = strings.NewReplacer("##[", "## [")

// An Annotation is a note for GitHub to show beside the code and on the run's page.
type Annotation struct {
	// Level is "error", "warning" or "notice".
	Level, Title, Message string
	// File is relative to the workspace. It is empty, and Line 0, if the place is unknown or outside.
	File string
	Line int
}

// Annotate escapes note and writes it to the log.
func (r Runner) Annotate(note Annotation) {
	if !r.present() {
		return
	}
	properties := githubactions.CommandProperties{"title": inert.Replace(note.Title)}
	if note.File != "" {
		properties["file"] = inert.Replace(note.File)
	}
	if note.Line > 0 {
		properties["line"] = strconv.Itoa(note.Line)
	}
	r.action.IssueCommand(&githubactions.Command{Name: note.Level, Message: inert.Replace(note.Message), Properties: properties})
}

// SetOutput sets one output of the step.
func (r Runner) SetOutput(name, value string) error {
	return r.write("GITHUB_OUTPUT", func() {
		if strings.ContainsAny(value, "\r\n") {
			r.action.SetOutput(name, value)
		} else {
			// The library always writes the form with a delimiter, which scripts that read the file do not expect.
			r.action.IssueFileCommand(&githubactions.Command{Name: "output", Message: name + "=" + value})
		}
	})
}

// AddSummary adds Markdown to the job summary.
func (r Runner) AddSummary(markdown string) error {
	return r.write("GITHUB_STEP_SUMMARY", func() { r.action.AddStepSummary(markdown) })
}

// write guards the library, which panics if the variable is unset or its file cannot be written.
func (r Runner) write(variable string, toFile func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil && r.getenv(variable) != "" {
			err = fmt.Errorf("write to %s: %v", variable, cause)
		}
	}()
	toFile()
	return nil
}
