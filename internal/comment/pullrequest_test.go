package comment_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/comment"
	"github.com/org/llm-e2e-action/internal/github/fakegithub"
	"github.com/org/llm-e2e-action/internal/github/githubapi"
)

func TestEachEventFindsItsPullRequest(t *testing.T) {
	type pulls = []fakegithub.PullRequest
	const (
		pull    = `{"pull_request": {"number": 1234567, "head": {"sha": "c1"}}}`
		main    = "refs/heads/main"
		topic   = "refs/heads/topic"
		forkRun = `{"workflow_run": {"head_sha": "c1", "head_branch": "main", "head_repository": {"owner": {"login": "robin"}}, "pull_requests": []}}`
	)
	for _, tc := range []struct {
		name, event, ref, payload string
		pulls                     pulls
		err                       error
	}{
		{name: "plain", event: "pull_request", payload: pull},
		{name: "empty file", event: "pull_request", ref: "refs/pull/1234567/merge", payload: `{}`},
		{name: "plain", event: "pull_request_target", ref: main, payload: pull},
		{name: "plain", event: "pull_request_review", payload: pull},
		{name: "plain", event: "pull_request_review_comment", payload: pull},
		{name: "plain", event: "issue_comment", ref: main, payload: `{"issue": {"number": 1234567, "pull_request": {"url": "u"}}}`},
		{name: "on an issue", event: "issue_comment", ref: main, payload: `{"issue": {"number": 1234567}}`, err: comment.ErrNoPullRequest},
		{name: "plain", event: "merge_group", payload: `{"merge_group": {"head_sha": "q", "head_ref": "refs/heads/gh-readonly-queue/release/pr-5-x/pr-1234567-abc"}}`},
		{name: "unknown ref", event: "merge_group", payload: `{"merge_group": {"head_sha": "q", "head_ref": "refs/heads/queue"}}`, err: comment.ErrNoPullRequest},
		{name: "among others with the commit", event: "push", ref: topic, payload: `{}`, pulls: pulls{
			{Number: 1, Head: "c1", Branch: "topic", Closed: true},
			{Number: 2, Head: "c2", Earlier: []string{"c1"}, Branch: "stacked"},
			{Number: 3, Head: "c1", Branch: "copy"},
			{Number: 4, Head: "c1", Branch: "topic", ForkOwner: "robin"},
		}},
		{name: "merged", event: "push", ref: main, payload: `{}`, err: comment.ErrNoPullRequest,
			pulls: pulls{{Number: number, Head: "c1", Branch: "topic", Closed: true}}},
		{name: "late", event: "push", ref: topic, payload: `{}`, err: comment.ErrSuperseded,
			pulls: pulls{{Number: number, Head: "c2", Earlier: []string{"c1"}, Branch: "topic"}}},
		{name: "listed", event: "workflow_run", ref: main, payload: `{"repository": {"id": 1}, "workflow_run": {"head_sha": "c1", "pull_requests": [
			{"number": 3, "base": {"repo": {"id": 2}}}, {"number": 1234567, "base": {"repo": {"id": 1}}}]}}`},
		{name: "fork", event: "workflow_run", ref: main, payload: forkRun, pulls: pulls{
			{Number: 1, Head: "c1", Branch: "main", ForkOwner: "sam"},
			{Number: number, Head: "c1", Branch: "main", ForkOwner: "robin"},
		}},
		{name: "late fork", event: "workflow_run", ref: main, payload: forkRun, err: comment.ErrSuperseded,
			pulls: pulls{{Number: number, Head: "c2", Branch: "main", ForkOwner: "robin"}}},
		{name: "fork without one", event: "workflow_run", ref: main, payload: forkRun, err: comment.ErrNoPullRequest},
		{name: "plain", event: "schedule", ref: main, payload: `{}`, err: comment.ErrNoPullRequest},
	} {
		t.Run(tc.event+"/"+tc.name, func(t *testing.T) {
			r := newRepo(t)
			for _, pull := range tc.pulls {
				r.SetPullRequest(pull)
			}
			if _, err := r.post(readEvent(t, tc.event, tc.ref, tc.payload), comment.Request{Body: "hi"}); !errors.Is(err, tc.err) {
				t.Fatalf("got %v, want %v", err, tc.err)
			}
			if tc.err == nil {
				r.want("hi")
			} else {
				r.want()
			}
		})
	}
}

func TestNumberOverridesTheEvent(t *testing.T) {
	r := newRepo(t)
	event := pullEvent("other", 1)
	event.PullRequest = 8
	r.mustPost(event, comment.Request{Number: number, Body: "hi"})
	r.want("hi")
}

func TestOutsideActionsNothingIsSent(t *testing.T) {
	r := newRepo(t)
	if _, err := r.post(githubapi.Event{}, comment.Request{}); !errors.Is(err, comment.ErrNoPullRequest) {
		t.Errorf("without a number: got %v", err)
	}
	if _, err := r.post(githubapi.Event{}, comment.Request{Number: number}); err == nil || !strings.Contains(err.Error(), "GITHUB_REPOSITORY") {
		t.Errorf("with a number: got %v", err)
	}
	if sent := r.Requests(); len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
}
