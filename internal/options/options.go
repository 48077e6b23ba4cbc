// Package options is the one definition of the action's inputs and outputs. The command's flags, the action.yml files
// and the tables in the docs all come from it; run `go generate ./...` after a change.
package options

//go:generate go run ./gen ../..

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/org/llm-e2e-action/internal/calls"
	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/gate"
	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
)

// Options are the user's settings, checked and with the defaults filled in.
type Options struct {
	// Command is a shell script. Args, which only the command line can give, is a program with its arguments.
	Command          string
	Args             []string
	WorkingDirectory string
	// JUnitInput are globs of the reports that the command writes.
	JUnitInput []string
	Timeout    time.Duration

	Policy    retry.Policy
	Patterns  classify.Patterns
	RetryUnit retry.Unit
	Gate      gate.Mode
	// MaxRetryRate is 1 if the user set none.
	MaxRetryRate float64
	MaxSkipped   *result.SkipLimit
	MinSamples   int

	Quarantine, Accepted []history.Dated

	Calls calls.Settings

	Shard result.Shard
	// Results are globs of files to report on, instead of running.
	Results []string
	// MinLegs is how many legs they must hold, or 0.
	MinLegs                               int
	History, HistoryBranch, RecordHistory string

	JUnitFormat junit.Format
	OutputDir   string
	Comment     string
	CommentKey  string
	PRNumber    int
	Token       string
}

// The values of the input comment.
const (
	CommentAlways    = "always"
	CommentOnRetry   = "on-retry"
	CommentOnFailure = "on-failure"
	CommentNever     = "never"
)

// The values of the input record-history.
const (
	RecordAuto   = "auto"
	RecordAlways = "always"
	RecordNever  = "never"
)

// build applies what the user gave for each input, or its default where that is blank.
// label names an input as the user typed it.
func build(given func(Input) string, label func(name string) string) (Options, error) {
	var o Options
	var faults []error
	for _, input := range Inputs {
		value := strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(given(input), "\ufeff"), "\r\n", "\n"))
		if value == "" {
			value = input.Default
		}
		values := []string{value}
		if input.Repeatable {
			values = strings.Split(value, "\n")
		}
		for _, value := range values {
			if value = strings.TrimSpace(value); value == "" {
				continue
			}
			if err := input.set(&o, value); err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", label(input.Name), err))
			}
		}
	}
	if len(faults) == 0 {
		faults = o.conflicts(label)
	}
	if o.Policy.Adaptive && !o.Gate.Enforced() {
		o.Gate = gate.Fail
	}
	switch {
	case o.Calls.Replay != "":
		o.Calls.Mode = result.Replay
	case o.Calls.Mode == "" && (o.Calls.MaxCalls != nil || o.Calls.MaxCost != nil):
		o.Calls.Mode = result.Observe
	}
	return o, errors.Join(faults...)
}

func (o Options) conflicts(label func(name string) string) (faults []error) {
	refuse := func(conflict bool, input, format string, args ...any) {
		if conflict {
			faults = append(faults, fmt.Errorf("%s: %s", label(input), fmt.Sprintf(format, args...)))
		}
	}
	policy, noHistory := o.Policy, o.History == "" && o.HistoryBranch == ""
	refuse(policy.MinPasses > policy.MaxAttempts, "min-passes",
		"%d passes cannot fit in max-attempts %d; use 1 to %[2]d, or raise max-attempts", policy.MinPasses, policy.MaxAttempts)
	refuse(policy.Adaptive && noHistory, "max-attempts", `"auto" needs a history; set history or history-branch`)
	refuse(policy.Adaptive && o.Gate == gate.Off, "max-attempts",
		`"auto" would hide regressions with regression-gate off; use fail or thorough`)
	refuse(o.Gate.Enforced() && noHistory, "regression-gate", "%q needs a history; set history or history-branch", o.Gate)
	refuse(o.RecordHistory == RecordAlways && noHistory, "record-history",
		`"always" needs a history; set history or history-branch`)
	refuse(len(o.Accepted) > 0 && noHistory, "accept", "it needs a history; set history or history-branch")
	refuse(o.History != "" && o.HistoryBranch != "", "history", "cannot be used with history-branch; use one of them")
	refuse(len(o.Results) > 0 && (o.Command != "" || o.Shard.Count > 0 || len(o.JUnitInput) > 0),
		"results", "reports on files instead of running; leave out command, shard and junit-input")
	refuse(len(o.Results) > 0 && (o.Calls.Replay != "" || o.Calls.MaxCalls != nil || o.Calls.MaxCost != nil), "results",
		"reports on files instead of running, so no call is made; set replay, max-calls and max-cost where the tests run")
	return faults
}
