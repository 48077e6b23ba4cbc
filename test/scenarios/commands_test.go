package scenarios

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/org/llm-e2e-action/internal/github/fakegithub"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/process"
)

const reports = "llm-e2e-results/"

type githubKey struct{}

// commands are the script commands. Other files add theirs in init functions.
var commands = map[string]func(*testscript.TestScript, bool, []string){
	// exits CODE PROGRAM ARGS...: like exec, and any junit.xml must agree with result.json.
	"exits": exits,
	// ran NAME N: the suite called hit(NAME) N times.
	"ran": ran,
	// status NAME STATUS [KIND...]: the test's status, or "absent", and the kinds of its attempts ("pass", "skip").
	"status": status,
	// [!] problem KIND [REGEXP]: the run has such a problem.
	"problem": problem,
	// pullrequest: from here on, this is a pull_request run in a workflow.
	"pullrequest": pullRequest,
	// comments N: the pull request has N comments; they become stdout.
	"comments": comments,
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	got, err := process.ExitStatus(ts.Exec(args[1], args[2:]...))
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
	if _, err := os.Stat(ts.MkAbs(reports + "junit.xml")); err == nil {
		checkJUnit(ts)
	}
}

func readRun(ts *testscript.TestScript) result.Run {
	var run result.Run
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(reports+"result.json")), &run))
	return run
}

func checkJUnit(ts *testscript.TestScript) {
	var file struct {
		Cases []struct {
			Failure []struct{} `xml:"failure"`
			Error   []struct{} `xml:"error"`
			Flaky   []struct{} `xml:"flakyFailure"`
		} `xml:"testsuite>testcase"`
	}
	ts.Check(xml.Unmarshal([]byte(ts.ReadFile(reports+"junit.xml")), &file))
	got := [4]int{len(file.Cases)}
	for _, testcase := range file.Cases {
		got[1] += len(testcase.Failure)
		got[2] += len(testcase.Error)
		got[3] += min(len(testcase.Flaky), 1)
	}
	run := readRun(ts)
	totals := result.Count(run.Tests)
	gates, problems := len(run.ClosedGates), len(run.Problems)
	if want := [4]int{totals.Tests + gates + problems, totals.Failed + gates, totals.Errored + problems, totals.Flaky}; got != want {
		ts.Fatalf("junit.xml has %v testcases, failures, errors and flaky; result.json has %v", got, want)
	}
}

func ran(ts *testscript.TestScript, _ bool, args []string) {
	log, _ := os.ReadFile(ts.Getenv("STATE_DIR") + "/executions.log")
	got := 0
	for line := range strings.Lines(string(log)) {
		if line == args[0]+"\n" {
			got++
		}
	}
	if strconv.Itoa(got) != args[1] {
		ts.Fatalf("%s ran %d times, want %s", args[0], got, args[1])
	}
}

func status(ts *testscript.TestScript, _ bool, args []string) {
	tests := readRun(ts).Tests
	got := []string{args[0], "absent"}
	if i := slices.IndexFunc(tests, func(test result.Test) bool { return test.Name == args[0] }); i >= 0 {
		got[1] = string(tests[i].Status)
		for _, attempt := range tests[i].Attempts {
			if got = append(got, string(attempt.Kind)); !attempt.Broke() {
				got[len(got)-1] = string(attempt.Outcome)[:4]
			}
		}
	}
	if got[1] != args[1] || len(args) > 2 && !slices.Equal(got, args) {
		ts.Fatalf("got %q, want %q, in:\n%s", got, args, ts.ReadFile(reports+"result.json"))
	}
}

func problem(ts *testscript.TestScript, negated bool, args []string) {
	pattern := regexp.MustCompile(strings.Join(args[1:], " "))
	problems := readRun(ts).Problems
	if negated == slices.ContainsFunc(problems, func(p result.Problem) bool {
		return string(p.Kind) == args[0] && pattern.MatchString(p.Message)
	}) {
		ts.Fatalf("the problems are %+v", problems)
	}
}

const pullNumber = 7

func github(ts *testscript.TestScript) *fakegithub.Server {
	return ts.Value(githubKey{}).(*fakegithub.Server)
}

func pullRequest(ts *testscript.TestScript, _ bool, _ []string) {
	head := strings.Repeat("a", 40)
	github(ts).SetPullRequest(fakegithub.PullRequest{Number: pullNumber, Head: head, Branch: "change"})
	event := fmt.Sprintf(`{"pull_request": {"number": %d, "head": {"sha": %q, "ref": "change"}, "base": {"ref": "main"}},
		"repository": {"default_branch": "main"}}`, pullNumber, head)
	ts.Check(os.WriteFile(ts.MkAbs("event.json"), []byte(event), 0o666))
	for name, value := range map[string]string{
		"ACTIONS": "true", "REPOSITORY": "shop/assistant", "WORKFLOW": "Tests", "JOB": "e2e", "TOKEN": fakegithub.Token,
		"EVENT_NAME": "pull_request", "EVENT_PATH": ts.MkAbs("event.json"), "REF": "refs/pull/7/merge",
		"WORKSPACE": ts.MkAbs("."), "OUTPUT": ts.MkAbs("outputs"), "STEP_SUMMARY": ts.MkAbs("step-summary"),
	} {
		ts.Setenv("GITHUB_"+name, value)
	}
}

func comments(ts *testscript.TestScript, _ bool, args []string) {
	found := github(ts).Comments(pullNumber)
	for _, comment := range found {
		fmt.Fprintln(ts.Stdout(), comment.Body)
	}
	if strconv.Itoa(len(found)) != args[0] {
		ts.Fatalf("the pull request has %d comments, want %s", len(found), args[0])
	}
}
