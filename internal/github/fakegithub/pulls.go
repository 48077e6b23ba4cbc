package fakegithub

import (
	"cmp"
	"maps"
	"net/http"
	"slices"

	"github.com/google/go-github/v60/github"
)

// PullRequest is a pull request into the fake's repository.
type PullRequest struct {
	Number int
	// Head is the head commit, and Earlier are the commits before it.
	Head    string
	Earlier []string
	Branch  string
	// ForkOwner is empty for a branch of the repository itself.
	ForkOwner      string
	Closed, Locked bool
}

// SetPullRequest adds a pull request, or replaces the one with its number.
func (s *Server) SetPullRequest(pull PullRequest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pulls[pull.Number] = pull
}

func (s *Server) routePulls() {
	s.handle("GET /repos/{owner}/{repo}/pulls", s.listPulls)
	s.handle("GET /repos/{owner}/{repo}/pulls/{pull_number}", s.getPull)
	s.handle("GET /repos/{owner}/{repo}/commits/{commit_sha}/pulls", s.listPullsWithCommit)
}

func (s *Server) getPull(r request) reply {
	pull, ok := s.pulls[r.number("pull_number")]
	if !ok {
		return refuse(http.StatusNotFound, "Not Found")
	}
	return reply{status: http.StatusOK, body: pull.wire(r)}
}

func (s *Server) listPulls(r request) reply {
	state, head := cmp.Or(r.URL.Query().Get("state"), "open"), r.URL.Query().Get("head")
	return s.pageOfPulls(r, func(pull PullRequest) bool {
		wire := pull.wire(r)
		return (state == "all" || state == wire.GetState()) && (head == "" || head == wire.GetHead().GetLabel())
	})
}

// listPullsWithCommit includes closed pull requests, as GitHub's does.
func (s *Server) listPullsWithCommit(r request) reply {
	commit := r.PathValue("commit_sha")
	return s.pageOfPulls(r, func(pull PullRequest) bool {
		return pull.Head == commit || slices.Contains(pull.Earlier, commit)
	})
}

func (s *Server) pageOfPulls(r request, keep func(PullRequest) bool) reply {
	var found []*github.PullRequest
	for _, number := range slices.Sorted(maps.Keys(s.pulls)) {
		if pull := s.pulls[number]; keep(pull) {
			found = append(found, pull.wire(r))
		}
	}
	return page(r, found)
}

func (p PullRequest) wire(r request) *github.PullRequest {
	repository := func(owner string) *github.Repository {
		return &github.Repository{Owner: user(owner), FullName: github.String(owner + "/" + r.PathValue("repo"))}
	}
	state, headOwner := "open", cmp.Or(p.ForkOwner, r.PathValue("owner"))
	if p.Closed {
		state = "closed"
	}
	return &github.PullRequest{
		Number: &p.Number,
		State:  &state,
		Locked: &p.Locked,
		Head: &github.PullRequestBranch{
			SHA: &p.Head, Ref: &p.Branch, Label: github.String(headOwner + ":" + p.Branch), Repo: repository(headOwner),
		},
		Base: &github.PullRequestBranch{Ref: github.String("main"), Repo: repository(r.PathValue("owner"))},
	}
}
