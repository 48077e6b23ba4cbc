package ledger

import (
	"context"
	"fmt"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// logf needs the lock.
func (l *Ledger) logf(format string, args ...any) {
	l.unlogged = append(l.unlogged, text.OneLine(fmt.Sprintf(format, args...)))
}

// logAttempt says nothing of a test that has not failed.
func (l *Ledger) logAttempt(e *entry) {
	test := e.test
	if test.Failures() == 0 {
		return
	}
	attempt := test.Attempts[len(test.Attempts)-1]
	position := fmt.Sprintf("attempt %d/%d", len(test.Attempts), max(test.MaxAttempts, len(test.Attempts)))
	if attempt.Sample {
		position = fmt.Sprintf("attempt %d, a sample for the regression gate", len(test.Attempts))
	}
	switch attempt.Outcome {
	case result.OutcomePassed:
		l.logf("✓ %s passed on %s", test.Name, position)
	case result.OutcomeSkipped:
		l.logf("⚠ %s was skipped on %s: %s", test.Name, position, attempt.Message)
	case result.OutcomeFailed:
		l.logf("⚠ %s failed on %s%s: %s", test.Name, position, e.next(), attempt.Message)
	default:
		l.logf("⚠ %s errored on %s%s: %s", test.Name, position, e.next(), attempt.Reason(text.OneLine))
	}
	if !e.decision.Again && test.Status.Red() {
		l.logStop(e)
	}
}

func (e *entry) next() string {
	switch {
	case !e.decision.Again:
		return ""
	case e.decision.Sample:
		return ", sampling again"
	case e.decision.Cost > 1:
		return fmt.Sprintf(", starting %d retries at once", e.decision.AtOnce)
	case e.decision.WaitSeconds > 0:
		return ", retrying in " + text.Seconds(e.decision.WaitSeconds)
	}
	return ", retrying"
}

func (l *Ledger) logStop(e *entry) {
	switch test := e.test; {
	case !e.failsRun():
		l.logf("– %s failed, but is in quarantine", test.Name)
	case test.Stopped != "":
		l.logf("✗ %s not retried: %s", test.Name, test.Stopped)
	case test.MaxAttempts == 1:
		l.logf("✗ %s not retried: it is allowed one attempt", test.Name)
	case test.Samples() > 0 && test.PassedOn() > 0:
		l.logf("✗ %s failed its retries, and its samples cannot clear it", test.Name)
	case test.PassedOn() > 0:
		l.logf("✗ %s has too few passes for min-passes after %s", test.Name, text.Count(len(test.Attempts), "attempt"))
	case len(test.Attempts) < test.MaxAttempts:
		l.logf("✗ %s failed on %s, and its top-level test has used all %d",
			test.Name, text.Count(len(test.Attempts), "attempt"), test.MaxAttempts)
	default:
		l.logf("✗ %s failed on all %d attempts", test.Name, len(test.Attempts))
	}
}

const (
	progressEvery = 10 * time.Second
	// With nothing new to say, the log still shows that the run is alive.
	heartbeatEvery = time.Minute
)

// ShowProgress logs the counts so far, now and then, until ctx ends.
func (l *Ledger) ShowProgress(ctx context.Context) {
	started := time.Now()
	ticker := time.NewTicker(progressEvery)
	defer ticker.Stop()
	shown, shownAt := "", started
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-ticker.C:
			if counts := l.counts(); counts != shown || now.Sub(shownAt) >= heartbeatEvery {
				fmt.Fprintf(l.config.Log, "llm-e2e: %s after %s\n",
					counts, text.Seconds(now.Sub(started).Round(time.Second).Seconds()))
				shown, shownAt = counts, now
			}
		}
	}
}

func (l *Ledger) counts() string {
	defer l.lock()()
	var totals result.Totals
	waiting := 0
	for _, session := range l.sessions {
		for _, e := range session.entries {
			if e.state == announced || e.state == due {
				waiting++
			} else {
				totals.Add(e.test)
			}
		}
	}
	return fmt.Sprintf("%d passed, %d failed, %d errored, %d skipped, %d waiting",
		totals.Passed, totals.Failed, totals.Errored, totals.Skipped, waiting)
}
