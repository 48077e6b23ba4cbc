package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/org/llm-e2e-action/internal/actions"
	"github.com/org/llm-e2e-action/internal/files"
	"github.com/org/llm-e2e-action/internal/githubapi"
	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/report"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

const (
	resultFile  = "result.json"
	junitFile   = "junit.xml"
	summaryFile = "summary.md"
)

// prepareOutputDir runs before the tests, so that a bad folder costs no model calls.
func prepareOutputDir(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("output-dir: %w", err)
	}
	// The folder may hold the user's files, so only ours are named, and theirs stays.
	ignore := filepath.Join(dir, ".gitignore")
	if isFile(ignore) {
		return nil
	}
	return files.WriteString(ignore, "/.gitignore\n/"+resultFile+"\n/"+junitFile+"\n/"+summaryFile+"\n")
}

// removeReports keeps an earlier run's reports from standing in for this one, if it is killed.
func removeReports(dir string) {
	for _, name := range []string{resultFile, junitFile, summaryFile} {
		_ = os.Remove(filepath.Join(dir, name))
	}
}

// publish hands a finished run to every reader, files first, and returns the exit code.
// trends is Markdown for the end of the job summary.
func publish(ctx context.Context, p Process, o options.Options, run result.Run, trends string) int {
	log, runner := p.console(o).Stream(p.Stdout), actions.New(p.Stdout, p.Env.Get)
	warn := func(err error) {
		if err != nil {
			message := p.redactor(o).String(text.OneLine(err.Error()))
			fmt.Fprintln(log, "llm-e2e: warning:", message)
			runner.Annotate(report.Annotation{Level: "warning", Title: "llm-e2e", Message: message})
		}
	}
	event, err := githubapi.ReadEvent(p.Env.Get)
	warn(err)
	page := report.Page{Limit: report.SummaryLimit - len(trends), RunURL: event.RunURL(), Commit: event.Commit, Job: p.Env.Get("GITHUB_JOB")}
	summary := report.Markdown(run, page) + trends
	if err := writeReports(o, run, summary); err != nil {
		run.Problems = append(run.Problems, result.Problem{Kind: result.Setup, Message: "could not write the reports: " + err.Error()})
		summary = report.Markdown(run, page) + trends
	}
	warn(runner.AddSummary(summary))

	url, err := postComment(ctx, p, o, event, run, page, log)
	warn(err)
	warn(runner.SetOutputs(options.Findings{
		Verdict: run.Verdict(), Totals: result.Count(run.Tests), CommentURL: url,
		JUnitPath: p.relative(filepath.Join(o.OutputDir, junitFile)), ResultPath: p.relative(filepath.Join(o.OutputDir, resultFile)),
	}))
	for _, note := range report.Annotations(run) {
		runner.Annotate(note)
	}
	report.Terminal(log, run)
	return exitCode(run.Verdict())
}

func writeReports(o options.Options, run result.Run, summary string) error {
	return errors.Join(
		// The command may have cleaned the tree.
		prepareOutputDir(o.OutputDir),
		files.Write(filepath.Join(o.OutputDir, resultFile), func(w io.Writer) error { return result.Encode(w, run) }),
		files.Write(filepath.Join(o.OutputDir, junitFile), func(w io.Writer) error { return junit.Write(w, run, o.JUnitFormat) }),
		files.WriteString(filepath.Join(o.OutputDir, summaryFile), summary),
	)
}

// relative gives a path as later steps need it: the container's own paths mean nothing to them.
func (p Process) relative(path string) string {
	absolute, _ := filepath.Abs(path)
	if inside, err := filepath.Rel(p.workspace(), absolute); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return filepath.ToSlash(absolute)
}
