package comment_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/org/llm-e2e-action/internal/comment"
	"github.com/org/llm-e2e-action/internal/github/fakegithub"
)

func TestPassingFaultsLeaveOneComment(t *testing.T) {
	faults := map[string]fault{
		"403 secondary limit":  {Status: 403, Message: "You have exceeded a secondary rate limit."},
		"403 with Retry-After": {Status: 403, Header: map[string]string{"Retry-After": "30"}},
		"429":                  {Status: 429, Header: map[string]string{"Retry-After": "5"}, Times: 2},
		"500":                  {Status: 500, Times: 3},
		"502 after the write":  {Status: 502, Applied: true},
		"dropped":              {Drop: true},
		"lost reply":           {Drop: true, Applied: true},
		"hang":                 {Hang: true, Times: 2},
		"hang after the write": {Hang: true, Applied: true},
	}
	for name, f := range faults {
		for _, step := range []string{"GET /pulls/", "GET /comments", "POST /comments", "GET /user", "POST /graphql", "PATCH /comments"} {
			t.Run(name+"/"+step, func(t *testing.T) {
				r := newRepo(t)
				r.AddToken(fakegithub.Token, "shop-ci[bot]") // so that a guessed author would be wrong
				r.useNoSockets()
				met := false
				f.Method, f.Path, _ = strings.Cut(step, " ")
				f.Before = func() { met = true }
				r.Inject(f)
				withFakeClock(t, func(t *testing.T) {
					r.t = t
					for _, body := range []string{"first", "second"} {
						r.mustPost(pullEvent("c1", 1), comment.Request{Body: body})
						r.want(body)
					}
				})
				if !met {
					t.Error("no request met the fault")
				}
			})
		}
	}
}

func TestLostReplyIsNotPostedTwice(t *testing.T) {
	r := newRepo(t)
	r.Inject(fault{Method: "POST", Path: "/comments", Applied: true, Drop: true})
	r.mustPost(pullEvent("c1", 1), comment.Request{Body: "once"})
	r.want("once")
	if n := strings.Count(strings.Join(r.Requests(), "\n"), "POST /repos/"); n != 1 {
		t.Errorf("posted %d times", n)
	}
}

func TestRunThatWaitedYieldsToANewerOne(t *testing.T) {
	r := newRepo(t)
	r.mustPost(pullEvent("c1", 1), comment.Request{Body: "first"})
	r.Inject(fault{Method: "PATCH", Status: 429, Header: map[string]string{"Retry-After": "0"}, Before: func() {
		r.push("c2", "c1")
		if _, err := r.post(pullEvent("c2", 3), comment.Request{Body: "newer"}); err != nil {
			t.Error(err)
		}
	}})
	if _, err := r.post(pullEvent("c1", 2), comment.Request{Body: "late"}); !errors.Is(err, comment.ErrSuperseded) {
		t.Errorf("got %v", err)
	}
	r.want("newer")
}

func TestLastingFaultsAreExplained(t *testing.T) {
	const readOnly = "Resource not accessible by integration"
	for _, tc := range []struct {
		name, headOwner string
		fault           fault
		want            string
		tries           int
	}{
		{"read-only token", "acme", fault{Status: 403, Message: readOnly}, "add pull-requests: write", 1},
		{"fork", "robin", fault{Status: 403, Message: readOnly}, "workflow_run", 1},
		{"rejected", "", fault{Status: 422, Message: "Validation\n::error::Failed"}, "422: Validation ::error::Failed", 1},
		{"long rate limit", "", fault{Status: 403, Header: map[string]string{"Retry-After": "3600"}}, "rate limit", 1},
		{"endless rate limit", "", fault{Status: 429}, "rate limit", 2},
		{"outage", "", fault{Status: 503}, "kept failing", 6},
		{"endless hang", "", fault{Hang: true}, "no usable answer", 3},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r := newRepo(t)
			r.useNoSockets()
			tries := 0
			tc.fault.Method, tc.fault.Times, tc.fault.Before = "POST", fakegithub.Always, func() { tries++ }
			r.Inject(tc.fault)
			event := pullEvent("c1", 1)
			event.HeadOwner = tc.headOwner
			withFakeClock(t, func(t *testing.T) {
				start := time.Now()
				_, err := comment.Post(t.Context(), r.client, event, comment.Request{Body: "hi"})
				if !strings.Contains(fmt.Sprint(err), tc.want) || tries != tc.tries || time.Since(start) > 2*time.Minute {
					t.Errorf("got %q after %d tries and %v, want %q after %d", err, tries, time.Since(start), tc.want, tc.tries)
				}
			})
		})
	}
}

func TestRefusalsAreExplained(t *testing.T) {
	check := func(r *repo, req comment.Request, want string) {
		t.Helper()
		if _, err := r.post(pullEvent("c1", 1), req); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	r := newRepo(t)
	check(r, comment.Request{Number: 8}, "pull request #8 of acme/shop does not exist")
	r.SetPullRequest(fakegithub.PullRequest{Number: number, Head: "c1", Locked: true})
	check(r, comment.Request{}, "unlock its conversation")
	r.connect(r.URL, "expired")
	check(r, comment.Request{}, "check the github-token input")
}

func TestCancelEndsAHang(t *testing.T) {
	r := newRepo(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r.Inject(fault{Method: "POST", Hang: true, Before: cancel})
	if _, err := comment.Post(ctx, r.client, pullEvent("c1", 1), comment.Request{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func withFakeClock(t *testing.T, test func(*testing.T)) {
	synctest.Test(t, func(t *testing.T) {
		// go-github leaves an error's body open, so its timer must run out.
		defer time.Sleep(time.Minute)
		test(t)
	})
}
