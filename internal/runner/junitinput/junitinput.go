// Package junitinput retries any framework that writes JUnit, by running the command again.
package junitinput

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/note"
	"github.com/org/llm-e2e-action/internal/runner/rounds"
	"github.com/org/llm-e2e-action/internal/sys/delay"
	"github.com/org/llm-e2e-action/internal/sys/process"
	"github.com/org/llm-e2e-action/internal/text"
)

// A Command is the user's command and the reports that it writes.
type Command struct {
	// Globs are relative to Dir, which is absolute.
	Globs []string
	Dir   string
	Env   process.Env
	// Spawn runs the command once, and returns its exit status and the head and tail of its stderr.
	Spawn func(context.Context, process.Env) (int, string, error)
}

// Run records the command's tests in session, and closes it.
func Run(ctx context.Context, session *ledger.Session, command Command) error {
	// Each round accounts for its own exit status.
	defer session.Close(0)
	suite := newSuite(session)
	complete, err := command.runRound(ctx, suite)
	suite.Retry(ctx, func() []rounds.Round {
		if err != nil || !complete || len(suite.due()) == 0 {
			return nil
		}
		return []rounds.Round{{Tests: suite.tests, Run: func() { complete, err = command.runRound(ctx, suite) }}}
	})
	return err
}

// runRound runs the command once, and reports whether all of its results were read.
func (c Command) runRound(ctx context.Context, suite *suite) (complete bool, err error) {
	before, err := findReports(c.Dir, c.Globs)
	if err != nil || !delay.Sleep(ctx, before.untilDistinct()) {
		return false, err
	}
	env := withSelection(c.Env, suite.selection()).With(note.AttemptVariable, strconv.Itoa(suite.Round()))
	status, stderr, err := c.Spawn(ctx, env)
	if err != nil {
		return false, err
	}
	after, err := findReports(c.Dir, c.Globs)
	if err != nil {
		return false, err
	}
	fresh, stale := after.since(before)
	report, unread := read(ctx, c.Dir, fresh)
	suite.record(report.Cases)
	if ctx.Err() != nil {
		return false, nil //nolint:nilerr // Whoever stopped the run has recorded why, and that explains what is missing.
	}
	if len(report.Cases) == 0 && len(unread) == 0 {
		unread = append(unread, c.nothingReported(suite.Round(), status, fresh, stale))
	}
	for _, problem := range unread {
		problem.Output = stderr
		suite.session.Problem(problem)
	}
	for _, problem := range report.Problems {
		suite.session.Problem(problem)
	}
	if len(unread) > 0 {
		return false, nil
	}
	if len(stale) > 0 && suite.Round() == 1 {
		suite.session.Warn(fmt.Sprintf("junit-input %q also matches files that the command did not write, "+
			"which were not read: %s",
			strings.Join(c.Globs, " "), text.Some(stale.names(c.Dir))))
	}
	if message := unexplained(status, report); message != "" {
		suite.session.Problem(result.Problem{
			Kind: result.Unknown, Output: stderr, Message: fmt.Sprintf("on run %d the command %s", suite.Round(), message),
		})
	}
	return true, nil
}

func (c Command) nothingReported(round, status int, fresh, stale reportFiles) result.Problem {
	var why string
	switch {
	case len(fresh) > 0:
		why = "there is no testcase in " + text.Some(fresh.names(c.Dir))
	case len(stale) > 0:
		why = fmt.Sprintf("it wrote no report; %s is from before it started", text.Some(stale.names(c.Dir)))
	default:
		why = fmt.Sprintf("it wrote no report that matches junit-input %q, which is relative to the working directory",
			strings.Join(c.Globs, " "))
	}
	return result.Problem{
		Kind: result.NotRun, Message: fmt.Sprintf("on run %d the command exited with status %d, and %s", round, status, why),
	}
}

// unexplained describes an exit status that the round's own report does not account for.
func unexplained(status int, report junit.Report) string {
	// A shell gives 128 plus the signal's number. Mocha exits with its count of failures.
	const firstSignal, lastSignal = 129, 159
	red := 0
	for _, c := range report.Cases {
		if c.Status.Red() {
			red++
		}
	}
	switch {
	case status >= firstSignal && status <= lastSignal && status != red:
		return fmt.Sprintf("was ended by a signal (status %d), so its report may lack tests", status)
	case status != 0 && red == 0 && len(report.Problems) == 0:
		return fmt.Sprintf("exited with status %d, and no failed test explains that", status)
	}
	return ""
}
