package pipeline

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/org/llm-e2e-action/internal/comment"
	"github.com/org/llm-e2e-action/internal/github/actions"
	"github.com/org/llm-e2e-action/internal/github/githubapi"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/report"
	"github.com/org/llm-e2e-action/internal/report/dashboard"
	"github.com/org/llm-e2e-action/internal/report/outputdir"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/delay"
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
	trends := dashboard.Summary(p.history.after, run.Leg)
	page := report.Page{Limit: report.SummaryLimit - len(trends), RunURL: p.event.RunURL(), Commit: p.event.Commit, Job: p.env.Get("GITHUB_JOB")}
	summary := report.Markdown(run, page) + trends
	if err := outputdir.Write(o.OutputDir, run, o.JUnitFormat, summary); err != nil {
		run.Problems = append(run.Problems, result.Problem{Kind: result.Setup, Message: "could not write the reports: " + err.Error()})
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
	return files.Relative(p.workspace, absolute)
}

// After a cancel, the runner leaves about this long before it kills us.
const commentTimeAfterCancel = 2 * time.Second

// postComment returns the comment's URL, if there is one. Its errors are warnings.
func (p *Pipeline) postComment(ctx context.Context, run result.Run, page report.Page) (string, error) {
	o, event := p.options, p.event
	if o.Comment == options.CommentNever || event.Repository() == "" {
		return "", nil
	}
	if o.Token == "" {
		return "", errors.New("no comment was posted, for lack of a token; set github-token or GITHUB_TOKEN, or set comment to never")
	}
	client, err := githubapi.NewClient(event.APIURL, o.Token)
	if err != nil {
		return "", fmt.Errorf("no comment was posted: %w", err)
	}
	posting, cancel := delay.Cancellation(ctx, commentTimeAfterCancel)
	defer cancel()

	page.Limit = comment.MaxBody
	url, err := comment.Post(posting, client, event, comment.Request{
		Key:        strings.Join([]string{p.env.Get("GITHUB_WORKFLOW"), o.Leg(p.env.Get("GITHUB_JOB")), o.Shard.String()}, "\n"),
		Number:     o.PRNumber,
		Body:       report.Markdown(run, page),
		UpdateOnly: !wantsComment(o.Comment, run),
	})
	switch {
	case errors.Is(err, comment.ErrNoPullRequest), errors.Is(err, comment.ErrSuperseded):
		fmt.Fprintf(p.log, "llm-e2e: no comment: %v\n", err)
		return "", nil
	case url != "":
		fmt.Fprintln(p.log, "llm-e2e: comment at", url)
	}
	return url, err
}

func wantsComment(when string, run result.Run) bool {
	return when == options.CommentAlways || run.Verdict() != result.Passed ||
		when == options.CommentOnRetry && result.Count(run.Tests).Retried > 0
}
