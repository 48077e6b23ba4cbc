package comment

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/org/llm-e2e-action/internal/github/githubapi"
	"github.com/org/llm-e2e-action/internal/text"
)

// explain turns err into a message that says what to fix.
func (p *poster) explain(err error) error {
	if errors.Is(err, ErrNoPullRequest) || errors.Is(err, ErrSuperseded) {
		return err
	}
	code, message := githubapi.Status(err)
	if code == 0 {
		return fmt.Errorf("the comment was not posted: %s (%w)", p.advice(err), err)
	}
	if message == "" {
		message = http.StatusText(code)
	}
	return fmt.Errorf("the comment was not posted: %s (GitHub answered %d: %s)", p.advice(err), code, text.Line(message, 200))
}

func (p *poster) advice(err error) string {
	code, message := githubapi.Status(err)
	fork := p.event.HeadOwner != "" && !strings.EqualFold(p.event.HeadOwner, p.event.Owner)
	switch {
	case errors.Is(err, context.Canceled):
		return "the run was cancelled"
	case githubapi.RateLimited(err):
		return "the token has reached a rate limit; rerun the job later, or merge a matrix into one " +
			"comment with the results input"
	case code == http.StatusUnauthorized:
		return "the token is missing, wrong or expired; check the github-token input, or GITHUB_TOKEN on the command line"
	case code == http.StatusForbidden && strings.Contains(message, "is locked"):
		return fmt.Sprintf("pull request #%d is locked; unlock its conversation, or set comment: never", p.number)
	case code == http.StatusForbidden && fork &&
		strings.HasPrefix(p.event.Name, "pull_request") && p.event.Name != "pull_request_target":
		return "a pull request from a fork gets a read-only token, even with pull-requests: write; comment from a " +
			"workflow_run workflow with the results input, or set comment: never"
	case code == http.StatusForbidden:
		return "the token lacks a permission; add pull-requests: write to the job's permissions, or set comment: never"
	case code == http.StatusNotFound || code == http.StatusGone:
		subject := p.event.Repository()
		if p.number != 0 {
			subject = fmt.Sprintf("pull request #%d of %s", p.number, subject)
		}
		return subject + " does not exist or is hidden from the token; check the pr-number input, and that the " +
			"job's permissions have pull-requests: write"
	case code >= http.StatusInternalServerError:
		return "GitHub kept failing; rerun the job later"
	case code != 0:
		return "GitHub refused it"
	}
	return fmt.Sprintf("no usable answer came from %s; check GITHUB_API_URL and the runner's network, "+
		"or rerun the job later", p.client.BaseURL.Redacted())
}
