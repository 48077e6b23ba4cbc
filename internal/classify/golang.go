package classify

import (
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// The rules that the cause of a Go test can name. Users see them in reports.
const (
	ruleNoMessage  = "no_message"  // t.Fail or t.FailNow, with nothing printed
	ruleLastLog    = "last_log"    // the same, explained by the line logged before it
	ruleParent     = "parent"      // the subtest called Fatal on its parent
	rulePanic      = "panic"       // a panic, whether or not a framework caught it
	ruleNeverEnded = "never_ended" // the test binary exited without a report
	ruleGoTimeout  = "go_timeout"  // go test's -timeout
	ruleRace       = "race"        // the race detector
	ruleErrorCheck = "error_check" // a check on an error
	ruleValueCheck = "value_check" // a check on a value
	ruleMock       = "mock"        // a mock's expectations
	ruleHTTPStatus = "http_status" // success expected, and a system error's status found
	ruleEventually = "eventually"  // polling ran out
	ruleDeadline   = "deadline"    // a timer or a context ended a select
	ruleErrorText  = "error_text"  // t.Error or t.Fatal, reporting a known error
	rulePlain      = "plain"       // any other t.Error or t.Fatal
)

// A GoFailure is what go test showed of a test that went wrong.
type GoFailure struct {
	Entries []Entry `json:"entries,omitempty"`
	// Died says that the test binary ended while the test was running. CrashReport is what the runtime printed then, if
	// anything, and LastLine the last line that the test printed.
	Died        bool   `json:"died,omitempty"`
	CrashReport string `json:"crash_report,omitempty"`
	LastLine    string `json:"last_line,omitempty"`
}

// causes reads the entries that are failures, and the last entry of unknown level unless a failure follows it.
func (f GoFailure) causes() (causes []Cause) {
	if f.Died {
		cause := GoCrash(f.CrashReport)
		if cause.Rule == ruleNeverEnded {
			cause.Message = strings.TrimSuffix(cause.Message+" while this test was running: "+f.LastLine, ": ")
		}
		return []Cause{cause}
	}
	for _, i := range deciding(f.Entries) {
		cause := f.Entries[i].cause()
		if cause.Rule == ruleEventually && cause.Kind == result.Timeout && i > 0 {
			cause = withLoggedCause(cause, f.Entries[i-1])
		}
		causes = append(causes, cause)
	}
	if causes == nil {
		causes = []Cause{unexplained(f.Entries)}
	}
	for i, cause := range causes {
		cause.Message = text.Clip(text.OneLine(cause.Message), messageBytes)
		causes[i] = cause.finished()
	}
	return causes
}

// GoCrash gives the cause of a test binary's death from the report that it died with.
func GoCrash(report string) Cause {
	line := text.FirstLine(report)
	if report == "" {
		return Cause{Kind: result.Crash, Rule: ruleNeverEnded, Message: "the test binary exited"}
	}
	if strings.HasPrefix(line, "panic: test timed out") || strings.HasPrefix(line, "*** Test killed") {
		return Cause{Kind: result.Timeout, Rule: ruleGoTimeout, Message: strings.TrimPrefix(line, "panic: ")}
	}
	return Cause{Kind: result.Crash, Rule: rulePanic, Message: strings.TrimSuffix(line, " [recovered, repanicked]")}
}

// deciding returns the indexes of the entries that count, known failures first.
func deciding(entries []Entry) []int {
	var indexes, doubtful []int
	for i, entry := range entries {
		switch {
		case entry.StoppedByParent():
		case entry.IsFailure():
			indexes, doubtful = append(indexes, i), nil
		case entry.Level == LevelUnknown:
			doubtful = append(doubtful[:0], i)
		}
	}
	return append(indexes, doubtful...)
}

func unexplained(entries []Entry) Cause {
	switch {
	case slices.ContainsFunc(entries, Entry.StoppedByParent):
		return Cause{Kind: result.Assertion, Rule: ruleParent, Message: "stopped by a failure that was raised on its parent test"}
	case len(entries) == 0:
		return Cause{Kind: result.Assertion, Rule: ruleNoMessage}
	}
	cause := entries[len(entries)-1].cause()
	cause.Rule = ruleLastLog
	return cause
}

// withLoggedCause gives a wait that ran out the kind of the error that its last poll logged.
func withLoggedCause(wait Cause, before Entry) Cause {
	if cause := before.cause(); cause.isSystemError() && cause.Kind != result.Unknown {
		wait.Kind, wait.Message = cause.Kind, wait.Message+": "+cause.Message
	}
	return wait
}

// cause reads e as a failure, whatever its level.
func (e Entry) cause() Cause {
	var cause Cause
	switch {
	case isPanic(e.Text):
		cause = Cause{Kind: result.Crash, Rule: rulePanic, Message: text.FirstLine(e.Text)}
	case isRace(e.Text):
		cause = Cause{Kind: result.Race, Rule: ruleRace, Message: text.FirstLine(e.Text)}
	case isTestify(e.Text):
		cause = testifyCause(e.Text)
	case isMock(e.Text):
		cause = Cause{Kind: result.Assertion, Rule: ruleMock, Message: e.Text}
	case isGomega(e.Text):
		cause = gomegaCause(e.Text)
	default:
		cause = plainCause(e.Text)
	}
	cause = e.withSubject(withComparedError(cause, e.Text))
	cause.File, cause.Line = e.File, e.Line
	return cause
}
