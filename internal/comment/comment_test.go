package comment_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/comment"
	"github.com/org/llm-e2e-action/internal/github/fakegithub"
	"github.com/org/llm-e2e-action/internal/github/githubapi"
)

func TestSecondRunEditsTheFirstComment(t *testing.T) {
	closed := func(status int) []fault {
		return []fault{
			{Path: "/user", Status: status, Times: fakegithub.Always},
			{Path: "/graphql", Status: status, Times: fakegithub.Always},
			{Path: "/pulls/", Status: status, Times: fakegithub.Always},
		}
	}
	for _, tc := range []struct {
		name, login, prefix string
		faults              []fault
	}{
		{name: "GITHUB_TOKEN", login: fakegithub.ActionsBot},
		{name: "app", login: "shop-ci[bot]"},
		{name: "personal token", login: "robin"},
		{name: "app on Enterprise Server", login: "shop-ci[bot]", prefix: "/api/v3"},
		{name: "person on Enterprise Server", login: "robin", prefix: "/api/v3/"},
		{name: "all but comments forbidden", login: fakegithub.ActionsBot, faults: closed(403)},
		{name: "all but comments hidden", login: fakegithub.ActionsBot, faults: closed(404)},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r := newRepo(t)
			r.AddToken("secret", tc.login)
			r.connect(r.URL+tc.prefix, "secret")
			r.Inject(tc.faults...)
			for _, impostor := range []string{"mallory", "shop-ci", "github-actions", "other[bot]"} {
				r.AddComment(number, impostor, markerOf(t, pullEvent("c2", 99), "")+"pasted")
			}
			first := r.mustPost(pullEvent("c1", 1), comment.Request{Body: "first"})
			r.push("c2", "c1")
			second := r.mustPost(pullEvent("c2", 2), comment.Request{Body: "second"})
			r.want("pasted", "pasted", "pasted", "pasted", "second")
			if first != second || !strings.Contains(first, "#issuecomment-") {
				t.Errorf("URLs are %q and %q, want one comment's", first, second)
			}
		})
	}
}

func TestCommentIsFoundOnAnyPage(t *testing.T) {
	r := newRepo(t)
	for i := range 320 {
		if i == 250 {
			r.mustPost(pullEvent("c1", 1), comment.Request{Body: "first"})
		}
		r.AddComment(number, "robin", "looks good")
	}
	r.mustPost(pullEvent("c1", 2), comment.Request{Body: "second"})
	r.want(slices.Insert(make([]string, 320), 250, "second")...)
}

func TestKeysNeverShareAComment(t *testing.T) {
	r := newRepo(t)
	keys := []string{"", "e2e", "e2e ", "E2E", "e2e (a/b)", "e2e (a-b)", "--> \n<!--", "\xff", "\xfe", strings.Repeat("長", 9000)}
	var want []string
	for round := range 2 {
		want = nil
		for i, key := range keys {
			want = append(want, fmt.Sprint(round, i))
			r.mustPost(pullEvent("c1", 1), comment.Request{Key: key, Body: want[i]})
		}
	}
	r.want(want...)
}

func TestQuotedMarkerIsNotOurs(t *testing.T) {
	r := newRepo(t)
	quoted := markerOf(t, pullEvent("c1", 1), "b")
	r.mustPost(pullEvent("c1", 1), comment.Request{Key: "a", Body: quoted})
	r.mustPost(pullEvent("c1", 1), comment.Request{Key: "b", Body: "b"})
	r.want(quoted, "b")
}

func TestUpdateOnly(t *testing.T) {
	r := newRepo(t)
	if url := r.mustPost(pullEvent("c1", 1), comment.Request{Body: "green", UpdateOnly: true}); url != "" {
		t.Errorf("URL is %q without a comment", url)
	}
	r.want()
	r.mustPost(pullEvent("c1", 2), comment.Request{Body: "red"})
	r.mustPost(pullEvent("c1", 3), comment.Request{Body: "green", UpdateOnly: true})
	r.want("green")
}

func TestLargestBodyFits(t *testing.T) {
	r := newRepo(t)
	late := pullEvent(strings.Repeat("a", 64), 1<<63-1)
	r.mustPost(late, comment.Request{Body: strings.Repeat("x", comment.MaxBody)})
	_, err := r.post(late, comment.Request{Body: strings.Repeat("x", comment.MaxBody+1)})
	if err == nil || !strings.Contains(err.Error(), "bytes") {
		t.Errorf("got %v, want an error about the size", err)
	}
}

func TestDeletedCommentIsCreatedAgain(t *testing.T) {
	r := newRepo(t)
	r.mustPost(pullEvent("c1", 1), comment.Request{Body: "first"})
	r.Inject(fault{Method: "PATCH", Before: func() { r.DeleteComment(r.Comments(number)[0].ID) }})
	r.mustPost(pullEvent("c1", 2), comment.Request{Body: "second"})
	r.want("second")
}

func TestRunsThatCreateAtOnceLeaveOneComment(t *testing.T) {
	for _, tc := range []struct {
		name        string
		ours, rival githubapi.Event
		want        string
		err         error
	}{
		{"ours is newer", pullEvent("c1", 2), pullEvent("c0", 1), "ours", nil},
		{"the rival is newer", pullEvent("c0", 1), pullEvent("c1", 2), "rival", comment.ErrSuperseded},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r := newRepo(t)
			rival := markerOf(t, tc.rival, "")
			r.Inject(fault{Method: "POST", Path: "/comments", Before: func() { r.AddComment(number, fakegithub.ActionsBot, rival+"rival") }})
			if _, err := r.post(tc.ours, comment.Request{Body: "ours"}); !errors.Is(err, tc.err) {
				t.Errorf("got %v, want %v", err, tc.err)
			}
			r.want(tc.want)
		})
	}
}

func TestWhichRunWins(t *testing.T) {
	as := func(name, commit string, run int64) githubapi.Event {
		event := pullEvent(commit, run)
		event.Name = name
		return event
	}
	manual := githubapi.Event{Owner: "acme", Repo: "shop", Name: "workflow_dispatch", Commit: "trunk", HeadOwner: "acme", HeadBranch: "main", RunID: 9}
	forkReport := func(commit string, trigger, run int64) githubapi.Event {
		return githubapi.Event{Owner: "acme", Repo: "shop", Name: "workflow_run", Commit: commit, HeadOwner: "acme", HeadBranch: "topic", TriggerRunID: trigger, RunID: run}
	}
	for _, tc := range []struct {
		name          string
		first, second githubapi.Event
		head          string // "" if the pull request cannot be read
		secondWins    bool
	}{
		{"late run", pullEvent("c2", 2), pullEvent("c1", 1), "c2", false},
		{"late run with a higher ID", pullEvent("c2", 2), pullEvent("c1", 3), "c2", false},
		{"late run, head unreadable", pullEvent("c2", 2), pullEvent("c1", 1), "", false},
		{"new commit, head unreadable", pullEvent("c1", 1), pullEvent("c2", 2), "", true},
		{"both late, older last", pullEvent("c2", 2), pullEvent("c1", 1), "c3", false},
		{"both late, newer last", pullEvent("c1", 1), pullEvent("c2", 2), "c3", true},
		{"force-push back, old run rerun", pullEvent("c2", 2), pullEvent("c1", 1), "c1", true},
		{"force-push back, dropped commit late", pullEvent("c1", 1), pullEvent("c2", 2), "c1", false},
		{"rerun of the same commit", pullEvent("c1", 2), pullEvent("c1", 1), "", true},
		{"merge queue", pullEvent("c1", 1), as("merge_group", "queued", 2), "c1", true},
		{"merge queue left for a new commit", pullEvent("c2", 3), as("merge_group", "queued", 2), "c2", false},
		{"new commit after the merge queue", as("merge_group", "queued", 2), pullEvent("c2", 3), "c2", true},
		{"slash command", pullEvent("c1", 1), as("issue_comment", "", 2), "c1", true},
		{"late slash command", pullEvent("c2", 3), as("issue_comment", "", 2), "c2", false},
		{"pr-number from another branch", pullEvent("c1", 1), manual, "c1", true},
		{"late workflow_run", forkReport("c2", 2, 3), forkReport("c1", 1, 4), "c2", false},
		{"late workflow_run, head unreadable", forkReport("c2", 2, 3), forkReport("c1", 1, 4), "", false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r := newRepo(t)
			r.push(tc.head)
			if tc.head == "" {
				r.Inject(fault{Path: "/pulls/", Status: 403, Times: fakegithub.Always})
			}
			r.mustPost(tc.first, comment.Request{Number: number, Body: "first"})
			_, err := r.post(tc.second, comment.Request{Number: number, Body: "second"})
			want, wantErr := "first", comment.ErrSuperseded
			if tc.secondWins {
				want, wantErr = "second", nil
			}
			if got := r.Comments(number); !errors.Is(err, wantErr) || len(got) != 1 || !strings.Contains(got[0].Body, want) {
				t.Errorf("got %v and %+v, want %v and the %s run's comment", err, got, wantErr, want)
			}
		})
	}
}

func TestLateRunSaysSo(t *testing.T) {
	r := newRepo(t)
	r.mustPost(pullEvent("0123456789abcdef", 1), comment.Request{Body: "green"})
	r.want("green\n\n_These results are for `0123456`, which is no longer the head of this pull request._\n")
}
