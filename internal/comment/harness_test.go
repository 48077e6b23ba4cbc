package comment_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-github/v60/github"

	"github.com/org/llm-e2e-action/internal/comment"
	"github.com/org/llm-e2e-action/internal/github/fakegithub"
	"github.com/org/llm-e2e-action/internal/github/githubapi"
)

const number = 1234567 // large enough to print badly as a float

type fault = fakegithub.Fault

// repo is a fake GitHub with one pull request, whose head is c1.
type repo struct {
	*fakegithub.Server
	t      *testing.T
	client *github.Client
}

func newRepo(t *testing.T) *repo {
	t.Helper()
	r := &repo{Server: fakegithub.Start(t), t: t}
	r.connect(r.URL, fakegithub.Token)
	r.push("c1")
	return r
}

func (r *repo) connect(url, token string) {
	r.t.Helper()
	var err error
	if r.client, err = githubapi.NewClient(url, token); err != nil {
		r.t.Fatal(err)
	}
}

func (r *repo) push(head string, earlier ...string) {
	r.SetPullRequest(fakegithub.PullRequest{Number: number, Head: head, Earlier: earlier, Branch: "topic"})
}

func (r *repo) post(event githubapi.Event, req comment.Request) (string, error) {
	return comment.Post(r.t.Context(), r.client, event, req)
}

func (r *repo) mustPost(event githubapi.Event, req comment.Request) string {
	r.t.Helper()
	url, err := r.post(event, req)
	if err != nil {
		r.t.Fatal(err)
	}
	return url
}

// want compares the pull request's comments, less their first lines.
func (r *repo) want(bodies ...string) {
	r.t.Helper()
	var got []string
	for _, c := range r.Comments(number) {
		_, body, _ := strings.Cut(c.Body, "\n")
		got = append(got, body)
	}
	if diff := cmp.Diff(bodies, got); diff != "" {
		r.t.Errorf("comments (-want +got):\n%s", diff)
	}
}

// markerOf returns the first line of the comment that event and key leave.
func markerOf(t *testing.T, event githubapi.Event, key string) string {
	r := newRepo(t)
	r.mustPost(event, comment.Request{Key: key})
	line, _, _ := strings.Cut(r.Comments(number)[0].Body, "\n")
	return line + "\n"
}

func pullEvent(commit string, run int64) githubapi.Event {
	return githubapi.Event{Owner: "acme", Repo: "shop", Name: "pull_request", PullRequest: number, Commit: commit, RunID: run}
}

func readEvent(t *testing.T, name, ref, payload string) githubapi.Event {
	t.Helper()
	path := filepath.Join(t.TempDir(), "event.json")
	if err := os.WriteFile(path, []byte(payload), 0o600); err != nil {
		t.Fatal(err)
	}
	env := map[string]string{
		"GITHUB_REPOSITORY": "acme/shop", "GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": path,
		"GITHUB_REF": ref, "GITHUB_SHA": "elsewhere", "GITHUB_RUN_ID": "50",
	}
	if name == "push" {
		env["GITHUB_SHA"] = "c1"
	}
	event, err := githubapi.ReadEvent(func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	return event
}

// useNoSockets keeps the client's timeout but calls the fake directly, so that
// synctest's clock can advance.
func (r *repo) useNoSockets() {
	direct, base := r.client.Client(), r.client.BaseURL
	direct.Transport = inProcess{r.Server}
	r.client = github.NewClient(direct).WithAuthToken(fakegithub.Token)
	r.client.BaseURL = base
}

type inProcess struct{ http.Handler }

func (p inProcess) RoundTrip(req *http.Request) (resp *http.Response, err error) {
	defer func() {
		if cause := recover(); cause == any(http.ErrAbortHandler) {
			if err = req.Context().Err(); err == nil {
				err = io.EOF
			}
		} else if cause != nil {
			panic(cause)
		}
	}()
	if req.Body == nil {
		req.Body = http.NoBody
	}
	recorder := httptest.NewRecorder()
	p.ServeHTTP(recorder, req)
	resp = recorder.Result()
	resp.Request = req
	return resp, nil
}
