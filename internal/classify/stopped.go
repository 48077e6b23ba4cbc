package classify

import (
	"slices"

	"github.com/org/llm-e2e-action/internal/result"
)

const (
	// RuleNoResult is the rule of an attempt that its framework never reported.
	RuleNoResult    = "no_result"
	ruleProcessExit = "process_exit" // a JavaScript worker exited; the Node hook sends this name too
)

// Stopped is the cause of an attempt that a cancel or the run's timeout cut short.
var Stopped = Cause{Kind: result.NotRun, Rule: "stopped", Message: "the run was stopped while this test was running"}

// silentDeaths are the rules for a process that ended without a report of its own.
var silentDeaths = []string{ruleNeverEnded, RuleNoResult, ruleProcessExit}

// WeighStop corrects an attempt that was reported after the run had been stopped. The signal goes to the whole process
// group, so a runner can see its tests die of it before it gets the signal itself, and take that for a crash.
func WeighStop(attempt *result.Attempt) {
	if attempt.Kind == result.Crash && slices.Contains(silentDeaths, attempt.Rule) {
		attempt.Kind, attempt.Rule, attempt.Message = Stopped.Kind, Stopped.Rule, Stopped.Message
	}
}
