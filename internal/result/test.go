package result

import "slices"

// Status is how one test ended, over all of its attempts.
type Status string

// A Flaky test passed after it had failed; a Failed one never met its
// assertions; an Errored one was stopped by a system error.
const (
	Passed  Status = "passed"
	Flaky   Status = "flaky"
	Failed  Status = "failed"
	Errored Status = "errored"
	Skipped Status = "skipped"
)

// Red reports whether a test with this status keeps its run from passing.
func (s Status) Red() bool { return s != Passed && s != Flaky && s != Skipped }

// A TestID names a test within a run.
type TestID struct {
	Suite string `json:"suite" text:"whole"`
	Name  string `json:"name" text:"whole"`
}

// A Test is a list of attempts, in the order they were started, and the status that the retry policy gave them.
type Test struct {
	// Suite is the Go package or the test file.
	Suite string `json:"suite" text:"whole"`
	Name  string `json:"name" text:"whole"`
	// Leg is set in a run that was merged from several legs.
	Leg      string    `json:"leg,omitempty" text:"whole"`
	Status   Status    `json:"status"`
	Attempts []Attempt `json:"attempts"`
	// MaxAttempts is how many attempts the test was allowed; 0 if unknown.
	MaxAttempts int `json:"max_attempts,omitempty"`
	// Stopped says why a red test got no further attempt, unless it simply used them all.
	Stopped string `json:"stopped,omitempty"`
	// Reproduce is a shell command that runs this test alone. Only tests with a failure have one.
	Reproduce string      `json:"reproduce,omitempty" text:"whole"`
	History   *Comparison `json:"history,omitempty"`
	// Quarantined marks a test whose failed assertions do not fail the run. If they would have, it is [Skipped].
	Quarantined bool            `json:"quarantined,omitempty"`
	Earlier     EarlierAttempts `json:"earlier,omitzero"`
}

// FailedInQuarantine reports whether the test ran and failed, although its status is [Skipped].
func (t Test) FailedInQuarantine() bool {
	return t.Quarantined && t.Status == Skipped && t.Failures() > 0
}

// Found reports whether the history made this of the test.
func (t Test) Found(diagnosis Diagnosis) bool {
	return t.History != nil && t.History.Diagnosis == diagnosis
}

// ID names the test within its leg.
func (t Test) ID() TestID { return TestID{t.Suite, t.Name} }

// Title is the test's name, with its leg if it has one.
func (t Test) Title() string {
	if t.Leg == "" {
		return t.Name
	}
	return t.Name + " [" + t.Leg + "]"
}

// Retries returns the attempts that followed the test's first failure, less the gate's samples.
func (t Test) Retries() []Attempt {
	first := slices.IndexFunc(t.Attempts, Attempt.Broke)
	if first < 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.Attempts[first+1:]), func(a Attempt) bool { return a.Sample })
}

// Passes counts the attempts that passed.
func (t Test) Passes() int {
	return t.count(func(a Attempt) bool { return a.Outcome == OutcomePassed })
}

// Failures counts the attempts that failed or errored.
func (t Test) Failures() int { return t.count(Attempt.Broke) }

// Samples counts the attempts that the regression gate asked for.
func (t Test) Samples() int { return t.count(func(a Attempt) bool { return a.Sample }) }

func (t Test) count(is func(Attempt) bool) (n int) {
	for _, attempt := range t.Attempts {
		if is(attempt) {
			n++
		}
	}
	return n
}

// PassedOn is the number of the first attempt that passed, from 1, or 0 if none did.
func (t Test) PassedOn() int {
	return 1 + slices.IndexFunc(t.Attempts, func(a Attempt) bool { return a.Outcome == OutcomePassed })
}

// Explaining returns the index of the attempt that explains the test's status in every report, or -1 if none went
// wrong. For a failed test that is the last failed assertion, for an errored one the last of its gravest errors,
// and for any other its last failure. When attempts ran in parallel, it need not be the last attempt.
func (t Test) Explaining() int {
	found := -1
	for i, attempt := range t.Attempts {
		switch {
		case !attempt.Broke():
		case found < 0, t.Status != Failed && t.Status != Errored:
			found = i
		case t.Status == Failed && (attempt.Outcome == OutcomeFailed || t.Attempts[found].Outcome != OutcomeFailed):
			found = i
		case t.Status == Errored && !t.Attempts[found].Kind.Outranks(attempt.Kind):
			found = i
		}
	}
	return found
}

// Seconds is the time that all attempts took together.
func (t Test) Seconds() float64 {
	total := 0.0
	for _, a := range t.Attempts {
		total += a.Seconds
	}
	return total
}
