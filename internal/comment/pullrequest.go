package comment

import (
	"context"
	"strings"

	"github.com/google/go-github/v60/github"

	"github.com/org/llm-e2e-action/internal/github/githubapi"
)

// pullRequest sets p.number and returns the pull request as it is now. That is nil if the number is known but the token
// may not read the pull request, which need not stop it from commenting.
func (p *poster) pullRequest(ctx context.Context) (*github.PullRequest, error) {
	if p.number != 0 {
		pull, _, err := p.client.PullRequests.Get(ctx, p.event.Owner, p.event.Repo, p.number)
		if githubapi.Transient(err) {
			return nil, err
		}
		return pull, nil
	}
	candidates, err := p.candidates(ctx)
	if err != nil {
		return nil, err
	}
	pull, err := choose(p.event, candidates)
	p.number = pull.GetNumber()
	return pull, err
}

// candidates lists the pull requests that an event without a number may be about.
func (p *poster) candidates(ctx context.Context) ([]*github.PullRequest, error) {
	event, pulls := p.event, p.client.PullRequests
	switch {
	case event.Commit == "":
		return nil, nil
	case event.Name == "workflow_run" && event.HeadOwner != "" && event.HeadBranch != "":
		// For a fork the event lists no pull request (github/docs#22501).
		return allPages(func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
			return pulls.List(ctx, event.Owner, event.Repo, &github.PullRequestListOptions{
				State: "open", Head: event.HeadOwner + ":" + event.HeadBranch, ListOptions: page,
			})
		})
	case event.Name == "push" || event.Name == "workflow_run":
		return allPages(func(page github.ListOptions) ([]*github.PullRequest, *github.Response, error) {
			return pulls.ListPullRequestsWithCommit(ctx, event.Owner, event.Repo, event.Commit, &page)
		})
	}
	return nil, nil
}

// choose picks the open pull request whose head is the event's commit, and
// among several the one from the event's branch.
func choose(event githubapi.Event, candidates []*github.PullRequest) (*github.PullRequest, error) {
	var otherBranch *github.PullRequest
	movedOn := false
	for _, pull := range candidates {
		base := pull.GetBase().GetRepo().GetFullName()
		if pull.GetState() != "open" || (base != "" && !strings.EqualFold(base, event.Repository())) {
			continue
		}
		atHead := pull.GetHead().GetSHA() == event.Commit
		switch {
		case atHead && sameBranch(event, pull):
			return pull, nil
		case atHead && otherBranch == nil:
			otherBranch = pull
		case sameBranch(event, pull):
			movedOn = true
		}
	}
	switch {
	case movedOn:
		return nil, ErrSuperseded
	case otherBranch == nil:
		return nil, ErrNoPullRequest
	}
	return otherBranch, nil
}

func sameBranch(event githubapi.Event, pull *github.PullRequest) bool {
	head := pull.GetHead()
	owner := head.GetRepo().GetOwner().GetLogin()
	return event.HeadBranch != "" && head.GetRef() == event.HeadBranch &&
		(owner == "" || strings.EqualFold(owner, event.HeadOwner))
}
