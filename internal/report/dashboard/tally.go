package dashboard

import (
	"strings"

	"github.com/org/llm-e2e-action/internal/history"
)

// Passes on this attempt and on later ones are counted together.
const lastAttemptShown = 5

// A tally sums executions, each of which is one test in one run.
type tally struct {
	Executed, Retried int
	// Attempts leaves out the gate's Samples. Record, Seconds and Tokens include them.
	Attempts, Samples int
	Record            history.Counts
	Seconds, Tokens   float64
	// cost is that of the tests' own calls.
	cost cost

	// Each execution is counted in exactly one of these. passedOn[0] counts passes on the first attempt.
	passedOn                        [lastAttemptShown]int
	passedOnSample, failed, errored int
}

// add counts the test in a column of run, unless it was absent or skipped.
func (t *tally) add(run *history.Run, column int) {
	attempts := history.At(run.Outcomes, column)
	if !attempts.Executed() {
		return
	}
	t.Executed++
	if attempts.Retried() {
		t.Retried++
	}
	own, passedOn := 0, 0
	for _, letter := range attempts {
		if letter >= 'a' {
			t.Samples++
		} else if own++; letter == 'P' && passedOn == 0 {
			passedOn = own
		}
	}
	t.Attempts += own
	record := attempts.Counts()
	t.Record = t.Record.Plus(record)
	t.Seconds += float64(max(history.At(run.Milliseconds, column), 0)) / 1000
	t.Tokens += float64(max(history.At(run.Tokens, column), 0))
	t.cost.add(run, history.At(run.Microdollars, column))
	switch {
	case passedOn > 0:
		t.passedOn[min(passedOn, lastAttemptShown)-1]++
	case record.Passes > 0:
		t.passedOnSample++
	case record.Failures == 0, strings.HasSuffix(string(attempts), "E"):
		t.errored++
	default:
		t.failed++
	}
}

// ofRuns sums every test of the runs, and the tokens of the calls that no test owns.
func ofRuns(runs []history.Run) (t tally) {
	for i := range runs {
		for column := range runs[i].Outcomes {
			t.add(&runs[i], column)
		}
		if spending := runs[i].Spending; spending != nil {
			t.Tokens += float64(max(spending.OtherTokens, 0))
		}
	}
	return t
}

// ofTest sums one column of the runs.
func ofTest(runs []history.Run, column int) (t tally) {
	for i := range runs {
		t.add(&runs[i], column)
	}
	return t
}

// RetryRate is the share of the executions that ran again after failing.
func (t tally) RetryRate() float64 { return share(t.Retried, t.Executed) }

// MeanAttempts is the mean number of attempts in an execution, not counting the gate's samples.
func (t tally) MeanAttempts() float64 { return share(t.Attempts, t.Executed) }

// FirstPasses counts the executions that passed on their first attempt.
func (t tally) FirstPasses() int { return t.passedOn[0] }

// NeverPassed counts the executions in which no attempt passed.
func (t tally) NeverPassed() int { return t.failed + t.errored }

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
