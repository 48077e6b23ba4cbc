package pipeline

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/org/llm-e2e-action/internal/github/actions"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/report"
	"github.com/org/llm-e2e-action/internal/report/dashboard"
	"github.com/org/llm-e2e-action/internal/report/outputdir"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/files"
)

// publish hands a finished run to every reader, files first, and returns its verdict.
func (p *Pipeline) publish(ctx context.Context, run result.Run) result.Status {
	o, runner := p.options, actions.New(p.queue.To(p.stdout), p.env.Get)
	warn := func(err error) {
		if err != nil {
			fmt.Fprintln(p.log, "llm-e2e: warning:", p.line(err.Error()))
			runner.Annotate(actions.Annotation{Level: "warning", Title: "llm-e2e", Message: p.line(err.Error())})
		}
	}
	warn(p.eventErr)
	trends := dashboard.Summary(p.history.after, p.historyLeg(p.history.after, run))
	page := report.Page{
		Limit: report.SummaryLimit - len(trends), RunURL: p.event.RunURL(), Commit: p.event.Commit,
		Job: p.env.Get("GITHUB_JOB"), OnBase: p.event.OnDefaultBranch(),
	}
	summary := report.Markdown(run, page) + trends
	if err := outputdir.Write(o.OutputDir, run, o.JUnitFormat, summary); err != nil {
		run.Problems = append(run.Problems, result.Problem{
			Kind: result.Setup, Message: "could not write the reports: " + err.Error(),
		})
		summary = report.Markdown(run, page) + trends
	}
	warn(runner.AddSummary(summary))

	url, err := p.postComment(ctx, run, page)
	warn(err)
	warn(setOutputs(runner, options.Published{
		Verdict: run.Verdict(), Totals: result.Count(run.Tests), CommentURL: url,
		Watched: run.ModelCalls != "", Usage: run.Usage(),
		JUnitPath:  p.relative(filepath.Join(o.OutputDir, outputdir.JUnit)),
		ResultPath: p.relative(filepath.Join(o.OutputDir, outputdir.Result)),
	}))
	for _, note := range report.Annotations(run) {
		runner.Annotate(note)
	}
	report.Terminal(p.log, run)
	return run.Verdict()
}

func setOutputs(runner actions.Runner, published options.Published) error {
	for _, output := range options.Outputs {
		if err := runner.SetOutput(output.Name, output.Value(published)); err != nil {
			return err
		}
	}
	return nil
}

// relative gives a path as later steps need it: the container's own paths mean nothing to them.
func (p *Pipeline) relative(path string) string {
	absolute, _ := filepath.Abs(path)
	return p.onRunner(files.Relative(p.workspace, absolute))
}
