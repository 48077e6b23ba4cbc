package fakegithub_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/github/fakegithub"
	"github.com/org/llm-e2e-action/internal/testutil/sharedtest"
)

// complaints keeps the errors with which the fake would fail a test.
type complaints struct {
	testing.TB
	errors chan string
}

func (c complaints) Errorf(format string, args ...any) { c.errors <- fmt.Sprintf(format, args...) }

func TestRequestsAreValidated(t *testing.T) {
	sharedtest.Path(t, "github/openapi-subset.json")
	for _, tc := range []struct {
		name, method, path, body, complaint string
		status                              int
	}{
		{"valid", "POST", "issues/7/comments", `{"body":"hi"}`, "", 201},
		{"too long", "POST", "issues/7/comments", `{"body":"` + strings.Repeat("x", 65537) + `"}`, "", 422},
		{"missing field", "POST", "issues/7/comments", `{"text":"hi"}`, `"body" is missing`, 422},
		{"wrong type", "POST", "issues/7/comments", `{"body":7}`, "must be a string", 422},
		{"number as a float", "GET", "pulls/1.234567e+06", "", "pull_number", 422},
		{"unknown value", "GET", "pulls?state=merged", "", "state", 422},
		{"unknown parameter", "GET", "pulls?sha=abc", "", `"sha"`, 422},
		{"unknown endpoint", "GET", "labels", "", "no endpoint", 404},
	} {
		t.Run(tc.name, func(t *testing.T) {
			heard := complaints{TB: t, errors: make(chan string, 1)}
			fake := fakegithub.Start(heard)
			fake.SetPullRequest(fakegithub.PullRequest{Number: 7})
			req, err := http.NewRequest(tc.method, fake.URL+"/repos/acme/shop/"+tc.path, strings.NewReader(tc.body))
			if err != nil {
				t.Fatal(err)
			}
			req.Header.Set("Authorization", "Bearer "+fakegithub.Token)
			req.Header.Set("Content-Type", "application/json")
			resp, err := http.DefaultClient.Do(req)
			if err != nil {
				t.Fatal(err)
			}
			resp.Body.Close()
			complaint := ""
			if len(heard.errors) > 0 {
				complaint = <-heard.errors
			}
			if resp.StatusCode != tc.status || !strings.Contains(complaint, tc.complaint) || (complaint == "") != (tc.complaint == "") {
				t.Errorf("got %d and complaint %q, want %d and %q", resp.StatusCode, complaint, tc.status, tc.complaint)
			}
		})
	}
}
