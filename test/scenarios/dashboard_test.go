package scenarios

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/org/llm-e2e-action/internal/github/fakegithub"
)

func TestDashboard(t *testing.T) { runScripts(t, "dashboard", withGoSupport) }

func init() {
	// pushtomain: from here on, this is a push to the default branch.
	commands["pushtomain"] = pushToMain
	// branchcommits BRANCH N: the branch has N commits; its history.json becomes stdout.
	commands["branchcommits"] = branchCommits
	// commithistory BRANCH FILE: someone commits FILE to the branch as history.json.
	commands["commithistory"] = func(ts *testscript.TestScript, _ bool, args []string) {
		github(ts).CommitFile(args[0], "history.json", ts.ReadFile(args[1]))
	}
	// refusenextput: GitHub refuses the next write of a file, as it does for a read-only token.
	commands["refusenextput"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		github(ts).Inject(fakegithub.Fault{Method: "PUT", Status: 403, Message: "Resource not accessible by integration"})
	}
}

func pushToMain(ts *testscript.TestScript, _ bool, _ []string) {
	pullRequest(ts, false, nil)
	ts.Check(os.WriteFile(ts.MkAbs("event.json"), []byte(`{"repository": {"default_branch": "main"}}`), 0o666))
	ts.Setenv("GITHUB_EVENT_NAME", "push")
	ts.Setenv("GITHUB_REF", "refs/heads/main")
	ts.Setenv("GITHUB_SHA", strings.Repeat("b", 40))
}

func branchCommits(ts *testscript.TestScript, _ bool, args []string) {
	log := github(ts).Log(args[0])
	if strconv.Itoa(len(log)) != args[1] {
		ts.Fatalf("the branch has %d commits, want %s", len(log), args[1])
	}
	if len(log) > 0 {
		fmt.Fprint(ts.Stdout(), log[0].Files["history.json"])
	}
}
