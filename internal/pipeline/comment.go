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
