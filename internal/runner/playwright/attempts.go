package playwright

import (
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/calls"
	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
)

func (t *test) owner() calls.Owner { return calls.Owner{TestID: t.ID, Attempt: t.begun} }

// owners returns the attempts that a call to the model may belong to. The web server serves all workers.
func (s *suite) owners() []calls.Owner {
	s.launcher.flush()
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.running)
}

func (s *suite) begin(t *test) {
	if t == nil {
		return
	}
	t.begun++
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = append(s.running, t.owner())
}

// stop reports whether t was running.
func (s *suite) stop(t *test) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := len(s.running)
	s.running = slices.DeleteFunc(s.running, func(owner calls.Owner) bool { return owner.TestID == t.ID })
	return len(s.running) < before
}

// end records an attempt, and reports whether Playwright is to retry the test at once.
func (s *suite) end(t *test, e ended) (again bool) {
	if t == nil {
		return false
	}
	s.stop(t)
	if t.refused {
		return false
	}
	t.awaited = false
	// Playwright also calls a test skipped if another's failure kept it from running.
	if e.Status == "skipped" && e.Expected != "skipped" && len(e.Errors) == 0 {
		t.begun--
		return false
	}
	s.Record(&t.Test, s.report(t, e))
	t.awaited = t.Again && t.WaitSeconds == 0 && e.Status != e.Expected && e.Status != "skipped"
	return t.awaited
}

// endStart records the tests that Playwright left running, and notes the retries that it refused.
func (s *suite) endStart() {
	for _, t := range s.tests {
		if s.stop(t) {
			cause := classify.Cause{
				Kind: result.Crash, Rule: classify.RuleNoResult, Message: "Playwright ended while this test was running",
			}
			if s.launcher.ctx.Err() != nil {
				cause.Kind = result.NotRun
			}
			s.Record(&t.Test, ledger.AttemptReport{Facts: classify.Facts{Declared: []classify.Cause{cause}}, Calls: s.callsOf(t)})
		}
		t.refused = t.awaited
	}
}

func (s *suite) callsOf(t *test) calls.Attempt {
	return calls.Attempt{Caller: s.caller, Number: t.begun}
}

func (s *suite) report(t *test, e ended) ledger.AttemptReport {
	report := ledger.AttemptReport{Attempt: result.Attempt{Seconds: e.Seconds, Observed: e.Observed}, Calls: s.callsOf(t)}
	if report.Options.Attempts = e.Attempts; e.Attempts == 0 && t.Retries == 0 && t.ProjectRetries > 0 {
		// The test has opted out of its project's retries.
		report.Options.Attempts = 1
	}
	attempt := &report.Attempt
	switch attempt.Outcome = e.Outcome(); attempt.Outcome {
	case result.OutcomeSkipped:
		attempt.Message = e.SkipReason
	case result.OutcomeFailed:
		var texts []string
		for _, err := range e.Errors {
			texts = append(texts, err.Text())
		}
		report.Facts = classify.Facts{Playwright: &e.PlaywrightFailure, Text: strings.Join(texts, "\n\n"), Printed: e.Printed}
		attempt.Output, attempt.File, attempt.Line = strings.TrimSpace(e.Printed+"\n"+report.Text), t.File, t.Line
		if len(e.Errors) > 0 && e.Errors[0].File != "" {
			attempt.File, attempt.Line = e.Errors[0].File, e.Errors[0].Line
		}
	}
	report.Reproduce, report.Directory = s.arguments.reproduce(t, s.dir), s.dir
	return report
}

// recordBlocked reports a test as skipped if one that fails the run kept it from running. Any other test without an
// attempt is left to the ledger, which counts it as not run.
func (s *suite) recordBlocked() {
	failed := s.filter(func(t *test) bool { return t.Recorded() && t.FailsRun() })
	for _, t := range s.filter(func(t *test) bool { return !t.Recorded() }) {
		if blocker := s.blocker(t, failed); blocker != nil {
			reason := "it did not run, because " + blocker.ID.Name + " did not pass"
			attempt := result.Attempt{Outcome: result.OutcomeSkipped, Message: reason}
			s.Record(&t.Test, ledger.AttemptReport{Attempt: attempt, Calls: calls.Attempt{Caller: s.caller}})
		}
	}
}
