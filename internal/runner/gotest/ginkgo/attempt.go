package ginkgo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
	"github.com/org/llm-e2e-action/internal/runner/note"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// flakeHeading opens the failure with which one of Ginkgo's own attempts ended.
var flakeHeading = lazy.Compile(`\AFailure recorded during attempt \d+:\n`)

// attempts gives the spec's attempts in one round. There are several only if the suite's code turns Ginkgo's own
// retries back on. Those are then held to the policy like ours.
func (r specReport) attempts() (attempts []ledger.AttemptReport) {
	var failures []outcome
	for _, failure := range r.AdditionalFailures {
		heading := flakeHeading().FindString(failure.Failure.Message)
		failure.Failure.Message = failure.Failure.Message[len(heading):]
		if failures = append(failures, failure); heading != "" {
			attempts, failures = append(attempts, failedAttempt(failures, nil)), nil
		}
	}
	if r.MaxFlakeAttempts > 1 && len(attempts) < r.NumAttempts-1 {
		attempts = append(attempts, failedAttempt([]outcome{{State: "retried by Ginkgo, which did not report why"}}, nil))
	}

	var notes note.Reader
	for _, entry := range r.ReportEntries {
		notes.Add(entry.Name, entry.Value.Representation)
	}
	last := ledger.AttemptReport{Attempt: result.Attempt{Outcome: result.OutcomePassed}}
	switch {
	case r.broke():
		last = failedAttempt(slices.Insert(failures, 0, r.outcome), notes.Failures)
		last.Printed = text.HeadTail(r.CapturedStdOutErr+r.CapturedGinkgoWriterOutput, result.OutputLimit)
		last.Attempt.Output += last.Printed
		last.Exhausted = len(attempts) > 0
	case r.State != "passed":
		last.Attempt = result.Attempt{Outcome: result.OutcomeSkipped, Message: cmp.Or(r.Failure.Message, r.State)}
	}
	last.Attempt.Observed, last.Attempt.Seconds = notes.Observed, max(r.EndTime.Sub(r.StartTime).Seconds(), 0)

	options := retry.TestOptions{Attempts: notes.Attempts, Adaptive: notes.Adaptive, Parallel: notes.Parallel}
	if r.MaxMustPassRepeatedly > 1 {
		// The spec has said that one failure is too many.
		options = retry.TestOptions{Attempts: 1}
	}
	attempts = append(attempts, last)
	for i := range attempts {
		attempts[i].Options = options
		attempts[i].Attempt.File, attempts[i].Attempt.Line = r.LeafNodeLocation.FileName, r.LeafNodeLocation.LineNumber
	}
	return attempts
}

// failedAttempt is an attempt that met all of failures. What llmtest declared replaces the message that it failed with.
func failedAttempt(failures []outcome, declared []note.Failure) ledger.AttemptReport {
	report := ledger.AttemptReport{Attempt: result.Attempt{Outcome: result.OutcomeFailed}}
	var entries []classify.Entry
	for _, failure := range failures {
		at, node := failure.Failure.Location, failure.Failure.FailureNodeType
		declare := func(kind result.Kind, rule, message string) {
			report.Declared = append(report.Declared, classify.Cause{
				Kind: kind, Rule: rule, Message: message, File: at.FileName, Line: at.LineNumber,
			})
		}
		message := failure.message()
		report.Text += message + "\n"
		report.Attempt.Output += failure.output()
		switch {
		case failure.State != "failed":
			declare(failure.kind(), "spec_state", message)
		case declared != nil && strings.HasPrefix(message, note.FailurePrefix):
			for _, f := range declared {
				declare(f.Kind, f.Rule, f.Message)
			}
		default:
			// go test starts a matcher's failure on a line of its own, and the rules go by that.
			entries = append(entries, classify.Entry{
				File: at.FileName, Line: at.LineNumber, Text: "\n" + message, Level: classify.LevelError,
			})
		}
		if node != "It" && node != "" {
			declare(result.Setup, "fixture", node+" failed: "+message)
		}
	}
	if entries != nil {
		report.Go = &classify.GoFailure{Entries: entries}
	}
	return report
}

// kind is that of a node which did not end with a plain failure.
func (o outcome) kind() result.Kind {
	switch o.State {
	case "panicked":
		return result.Crash
	case "timedout":
		return result.Timeout
	case "interrupted", "aborted":
		return result.NotRun
	}
	return result.Unknown
}

func (o outcome) message() string {
	message := cmp.Or(strings.Trim(o.Failure.Message, "\n"), o.State)
	if o.Failure.ForwardedPanic != "" {
		message = "panic: " + o.Failure.ForwardedPanic
	}
	return text.HeadTail(message, result.OutputLimit)
}

func (o outcome) output() string {
	at := o.Failure.Location
	return fmt.Sprintf("[%s] %s\nIn [%s] at: %s:%d\n",
		strings.ToUpper(o.State), o.message(), o.Failure.FailureNodeType, at.FileName, at.LineNumber)
}
