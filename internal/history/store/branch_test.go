package store_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/google/go-github/v60/github"

	"github.com/org/llm-e2e-action/internal/github/fakegithub"
	"github.com/org/llm-e2e-action/internal/github/githubapi"
	"github.com/org/llm-e2e-action/internal/history/store"
)

const branch, file = "ci/history", "history.json"

func overSocket(t *testing.T) (*fakegithub.Server, store.Branch) {
	fake := fakegithub.Start(t)
	client, err := githubapi.NewClient(fake.URL, fakegithub.Token)
	if err != nil {
		t.Fatal(err)
	}
	return fake, store.Branch{Client: client, Owner: "shop", Repo: "assistant", Name: branch}
}

type inProcess struct{ http.Handler }

func (p inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	r = r.Clone(r.Context())
	if r.Body == nil {
		r.Body = http.NoBody
	}
	p.ServeHTTP(recorder, r)
	response := recorder.Result()
	response.Request = r
	return response, nil
}

// withoutWaiting runs test on a clock that skips every backoff.
func withoutWaiting(t *testing.T, test func(*testing.T, *fakegithub.Server, store.Branch)) {
	fake, b := overSocket(t)
	client := github.NewClient(&http.Client{Transport: inProcess{fake}}).WithAuthToken(fakegithub.Token)
	client.BaseURL, b.Client = b.Client.BaseURL, client
	synctest.Test(t, func(t *testing.T) { test(t, fake, b) })
}

func holding(id string, padding int) string {
	data, _ := adding(id)(nil)
	return string(data) + strings.Repeat(" ", padding)
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestEightWritersLoseNoRunOnABranch(t *testing.T) {
	for _, start := range []string{"no branch", "no file", "a history"} {
		t.Run(start, func(t *testing.T) {
			t.Parallel()
			fake, b := overSocket(t)
			var want []string
			switch start {
			case "no file":
				fake.CommitFile(branch, "README.md", "Ours.")
			case "a history":
				fake.CommitFile(branch, file, holding("first", 0))
				want = []string{"first"}
			}
			before := len(fake.Log(branch))
			var done, allRead sync.WaitGroup
			allRead.Add(writers)
			for writer := range writers {
				ids := runsOf(fmt.Sprint(writer))
				want = append(want, ids...)
				// No one writes until all have read, so seven must lose the first race.
				meet := sync.OnceFunc(func() { allRead.Done(); allRead.Wait() })
				done.Go(func() {
					defer meet()
					for _, id := range ids {
						if err := b.Update(t.Context(), func(old []byte) ([]byte, error) { meet(); return adding(id)(old) }); err != nil {
							t.Error(err)
						}
					}
				})
			}
			done.Wait()
			wantRecorded(t, b, want...)
			log := fake.Log(branch)
			if len(log) != before+writers*runsEach {
				t.Errorf("%d commits, want one for each run", len(log)-before)
			}
			if start == "no file" && log[0].Files["README.md"] != "Ours." {
				t.Error("the branch's other file is gone")
			}
		})
	}
}

func TestTheBranchIsAnOrphanThatStartsNoWorkflow(t *testing.T) {
	fake, b := overSocket(t)
	fake.CommitFile("main", ".github/workflows/tests.yml", "on: push")
	if _, err := b.Load(t.Context()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Load without a branch: %v", err)
	}
	record(t, b, "a")
	record(t, b, "b")
	log := fake.Log(branch)
	if len(log) != 2 || len(fake.Log("main")) != 1 {
		t.Fatalf("the branch has %+v, and main %+v", log, fake.Log("main"))
	}
	for _, commit := range log {
		if len(commit.Files) != 1 || !strings.Contains(commit.Message, "[skip ci]") {
			t.Errorf("got the commit %+v", commit)
		}
	}
}

func TestALostReplyRecordsTheRunOnce(t *testing.T) {
	t.Parallel()
	fake, b := overSocket(t)
	fake.Inject(
		fakegithub.Fault{Method: "POST", Path: "/git/refs", Applied: true, Drop: true},
		fakegithub.Fault{Method: "PUT", Applied: true, Status: http.StatusBadGateway},
	)
	record(t, b, "a")
	record(t, b, "b")
	wantRecorded(t, b, "a", "b")
	if commits := len(fake.Log(branch)); commits != 2 {
		t.Errorf("%d commits, want 2", commits)
	}
}

func TestALargeFileThatChangesWhileItIsRead(t *testing.T) {
	withoutWaiting(t, func(t *testing.T, fake *fakegithub.Server, b store.Branch) {
		first := holding("first", 1<<20)
		fake.CommitFile(branch, file, first)
		theirs, _ := adding("theirs")([]byte(first))
		fake.Inject(
			fakegithub.Fault{Method: "GET", Path: file},
			fakegithub.Fault{Method: "GET", Path: file, Before: func() { fake.CommitFile(branch, file, string(theirs)+strings.Repeat(" ", 1<<20)) }},
		)
		record(t, b, "ours")
		wantRecorded(t, b, "first", "theirs", "ours")
	})
}

func TestABranchDeletedDuringAWriteIsStartedAgain(t *testing.T) {
	withoutWaiting(t, func(t *testing.T, fake *fakegithub.Server, b store.Branch) {
		record(t, b, "old")
		fake.Inject(fakegithub.Fault{Method: "PUT", Before: func() { fake.DeleteBranch(branch) }})
		record(t, b, "new")
		wantRecorded(t, b, "new")
	})
}

func TestARefusalIsExplainedAndChangesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		fault fakegithub.Fault
		want  string
	}{
		"read-only token":   {fakegithub.Fault{Method: "PUT", Status: 403}, "`contents: write`"},
		"hidden repository": {fakegithub.Fault{Status: 404}, "`contents: write`"},
		"hidden branch":     {fakegithub.Fault{Method: "GET", Path: "/git/ref/", Status: 404}, "already exists"},
		"hidden file":       {fakegithub.Fault{Method: "GET", Path: file, Status: 404}, "422"},
		"ruleset":           {fakegithub.Fault{Method: "PUT", Status: 409, Message: "Rule violations"}, `"Rule violations"; check that no ruleset`},
		"expired token":     {fakegithub.Fault{Status: 401}, "github-token"},
		"rate limit":        {fakegithub.Fault{Status: 403, Header: map[string]string{"Retry-After": "3600"}}, "rate limit"},
		"outage":            {fakegithub.Fault{Method: "GET", Path: file, Status: 503}, "503"},
		"not GitHub":        {fakegithub.Fault{Status: 200}, "names no commit"},
	} {
		t.Run(name, func(t *testing.T) {
			withoutWaiting(t, func(t *testing.T, fake *fakegithub.Server, b store.Branch) {
				fake.CommitFile(branch, file, holding("first", 0))
				c.fault.Times = fakegithub.Always
				fake.Inject(c.fault)
				wantError(t, b.Update(t.Context(), adding("ours")), c.want)
				if log := fake.Log(branch); len(log) != 1 || log[0].Files[file] != holding("first", 0) {
					t.Errorf("the branch became %+v", log)
				}
				if requests := len(fake.Requests()); requests > 25 {
					t.Errorf("it took %d requests to give up", requests)
				}
			})
		})
	}
}

func TestAnUnreadableFileIsNeitherAbsentNorReplaced(t *testing.T) {
	secondRead := func(fault fakegithub.Fault) func(*fakegithub.Server) {
		return func(fake *fakegithub.Server) {
			fake.CommitFile(branch, file, holding("first", 1<<20))
			for range 20 {
				fault.Path = file
				fake.Inject(fakegithub.Fault{Path: file}, fault)
			}
		}
	}
	for want, arrange := range map[string]func(*fakegithub.Server){
		"is not a file": func(fake *fakegithub.Server) { fake.CommitFile(branch, file+"/inside", "") },
		"bytes of":      secondRead(fakegithub.Fault{Status: 200}),
		"404":           secondRead(fakegithub.Fault{Status: 404}),
		"403":           secondRead(fakegithub.Fault{Status: 403}),
	} {
		t.Run(want, func(t *testing.T) {
			withoutWaiting(t, func(t *testing.T, fake *fakegithub.Server, b store.Branch) {
				arrange(fake)
				_, err := b.Load(t.Context())
				if wantError(t, err, want); errors.Is(err, fs.ErrNotExist) {
					t.Error("Load says that there is no history")
				}
				wantError(t, b.Update(t.Context(), adding("ours")), want)
				if slices.ContainsFunc(fake.Requests(), func(r string) bool { return !strings.HasPrefix(r, "GET") }) {
					t.Errorf("it tried to write: %q", fake.Requests())
				}
			})
		})
	}
}

func TestEndlessRacesEnd(t *testing.T) {
	withoutWaiting(t, func(t *testing.T, fake *fakegithub.Server, b store.Branch) {
		rivals := 0
		rival := func() { rivals++; fake.CommitFile(branch, file, holding("theirs", rivals)) }
		rival()
		fake.Inject(fakegithub.Fault{Method: "PUT", Times: fakegithub.Always, Before: rival})
		wantError(t, b.Update(t.Context(), adding("ours")), "other runs")

		ctx, cancel := context.WithCancel(t.Context())
		err := b.Update(ctx, func(old []byte) ([]byte, error) { cancel(); return adding("ours")(old) })
		if !errors.Is(err, context.Canceled) {
			t.Errorf("after an interrupt: %v", err)
		}
	})
}

func TestBranchNames(t *testing.T) {
	fake, b := overSocket(t)
	for _, b.Name = range []string{"two words", "a/../b", "a//b", "history/", "-x", "x.lock", "what?"} {
		_, err := b.Load(t.Context())
		wantError(t, err, "no branch of that name")
		wantError(t, b.Update(t.Context(), adding("a")), "no branch of that name")
	}
	if requests := fake.Requests(); len(requests) > 0 {
		t.Errorf("bad names led to %q", requests)
	}
	for _, b.Name = range []string{"history#1", "100%", "données/v1.2"} {
		record(t, b, "a")
		record(t, b, "b")
		wantRecorded(t, b, "a", "b")
	}
}
