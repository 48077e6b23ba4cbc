package pipeline

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/org/llm-e2e-action/internal/comment"
	"github.com/org/llm-e2e-action/internal/github/githubapi"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/report"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/delay"
)

func (p *Pipeline) commentRequest() comment.Request {
	o := p.options
	key := strings.Join([]string{p.workflow(), o.Leg(p.env.Get("GITHUB_JOB")), o.Shard.String()}, "\n")
	return comment.Request{Key: key, Step: p.step.id, Label: p.step.label, Number: o.PRNumber}
}

func (p *Pipeline) workflow() string { return p.env.Get("GITHUB_WORKFLOW") }

// recallEarlierRuns reads what our comment keeps of this commit's runs. A shard that posts no comment reads that of the
// merging job, but only when it is run again.
func (p *Pipeline) recallEarlierRuns(ctx context.Context) {
	const patience = 15 * time.Second
	o, event := p.options, p.event
	again := event.RunAttempt > 1
	if o.Comment == options.CommentNever && !again || o.Token == "" || event.Repository() == "" || event.Commit == "" ||
		event.OnDefaultBranch() && o.PRNumber == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	client, err := githubapi.NewClient(event.APIURL, o.Token)
	if err == nil {
		err = githubapi.Retry(ctx, func(ctx context.Context) (err error) {
			p.memory, err = comment.Recall(ctx, client, event, p.commentRequest())
			return err
		})
	}
	if err != nil && again && !errors.Is(err, comment.ErrNoPullRequest) && !errors.Is(err, comment.ErrSuperseded) {
		p.warnOfHistory("Earlier runs of this commit are not counted, "+
			"since the pull request's comments could not be read: %v", err)
	}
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
		return "", errors.New("no comment was posted, for lack of a token; set github-token or " +
			"GITHUB_TOKEN, or set comment to never")
	}
	client, err := githubapi.NewClient(event.APIURL, o.Token)
	if err != nil {
		return "", fmt.Errorf("no comment was posted: %w", err)
	}
	posting, cancel := delay.Cancellation(ctx, commentTimeAfterCancel)
	defer cancel()

	page.Limit, page.IsComment = comment.MaxBody, true
	request := p.commentRequest()
	request.Body, request.Memory = report.Markdown(run, page), p.memory.With(p.workflow(), run)
	request.UpdateOnly = !wantsComment(o.Comment, run)
	url, err := comment.Post(posting, client, event, request)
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
