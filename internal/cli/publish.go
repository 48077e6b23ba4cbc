package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/org/llm-e2e-action/internal/github/actions"
	"github.com/org/llm-e2e-action/internal/github/githubapi"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/report"
	"github.com/org/llm-e2e-action/internal/report/outputdir"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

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
	if err := outputdir.Write(o.OutputDir, run, o.JUnitFormat, summary); err != nil {
		run.Problems = append(run.Problems, result.Problem{Kind: result.Setup, Message: "could not write the reports: " + err.Error()})
		summary = report.Markdown(run, page) + trends
	}
	warn(runner.AddSummary(summary))

	url, err := postComment(ctx, p, o, event, run, page, log)
	warn(err)
	warn(runner.SetOutputs(options.Findings{
		Verdict: run.Verdict(), Totals: result.Count(run.Tests), CommentURL: url,
		JUnitPath: p.relative(filepath.Join(o.OutputDir, outputdir.JUnit)), ResultPath: p.relative(filepath.Join(o.OutputDir, outputdir.Result)),
	}))
	for _, note := range report.Annotations(run) {
		runner.Annotate(note)
	}
	report.Terminal(log, run)
	return exitCode(run.Verdict())
}
