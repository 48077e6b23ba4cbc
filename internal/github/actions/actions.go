// Package actions talks to the GitHub Actions runner: annotations, outputs and
// the job summary. Outside a workflow it does nothing.
package actions

import (
	"crypto/rand"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/report"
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

// Annotate shows a note beside the code and on the run's page.
func (r Runner) Annotate(note report.Annotation) {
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

// SetOutputs sets every output of the step.
func (r Runner) SetOutputs(findings options.Findings) error {
	var lines []string
	for _, output := range options.Outputs {
		value := output.Value(findings)
		if strings.ContainsAny(value, "\r\n") {
			// The library's own delimiter is fixed, so a value could contain it.
			delimiter := rand.Text()
			lines = append(lines, output.Name+"<<"+delimiter, value, delimiter)
		} else {
			lines = append(lines, output.Name+"="+value)
		}
	}
	return r.appendTo("output", strings.Join(lines, githubactions.EOF))
}

// AddSummary adds Markdown to the job summary.
func (r Runner) AddSummary(markdown string) error { return r.appendTo("step-summary", markdown) }

func (r Runner) appendTo(command, content string) (err error) {
	variable := "GITHUB_" + strings.ToUpper(strings.ReplaceAll(command, "-", "_"))
	if r.getenv(variable) == "" {
		return nil
	}
	// The library panics when it cannot write.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("write to %s: %v", variable, cause)
		}
	}()
	r.action.IssueFileCommand(&githubactions.Command{Name: command, Message: content})
	return nil
}
