package classify

import (
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// The rules that a verdict on a Go test can name. Users see them in reports.
const (
	ruleNoMessage  = "no_message"  // t.Fail or t.FailNow, with nothing printed
	ruleLastLog    = "last_log"    // the same, explained by the line logged before it
	ruleParent     = "parent"      // the subtest called Fatal on its parent
	rulePanic      = "panic"       // a panic, whether or not a framework caught it
	ruleGoTimeout  = "go_timeout"  // go test's -timeout
	ruleRace       = "race"        // the race detector
	ruleErrorCheck = "error_check" // a check on an error
	ruleValueCheck = "value_check" // a check on a value
	ruleMock       = "mock"        // a mock's expectations
	ruleHTTPStatus = "http_status" // success expected, and a system error's status found
	ruleEventually = "eventually"  // polling ran out
	ruleErrorText  = "error_text"  // t.Error or t.Fatal, reporting a known error
	rulePlain      = "plain"       // any other t.Error or t.Fatal
)

// Go gives the cause of a Go test that is known to have failed and ended.
//
// Failures count, and so does the last entry of unknown level unless a failure
// follows it. Among those, a crash or a race outranks the first other system
// error, which outranks the first assertion.
func Go(entries []Entry) Verdict {
	var best Verdict
	for _, i := range deciding(entries) {
		verdict := entries[i].verdict()
		if verdict.Rule == ruleEventually && verdict.Kind == result.Timeout && i > 0 {
			verdict = withLoggedCause(verdict, entries[i-1])
		}
		if verdict.Kind.Outranks(best.Kind) {
			best = verdict
		}
	}
	if best.Kind == "" {
		best = unexplained(entries)
	}
	best.Message = text.Clip(text.OneLine(best.Message), messageBytes)
	return best.finished()
}

// GoCrash gives the cause of a test binary's death from the report that it died with.
func GoCrash(report string) Verdict {
	line := text.FirstLine(report)
	if strings.HasPrefix(line, "panic: test timed out") || strings.HasPrefix(line, "*** Test killed") {
		return Verdict{Kind: result.Timeout, Rule: ruleGoTimeout, Message: strings.TrimPrefix(line, "panic: ")}
	}
	return Verdict{Kind: result.Crash, Rule: rulePanic, Message: strings.TrimSuffix(line, " [recovered, repanicked]")}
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

func unexplained(entries []Entry) Verdict {
	switch {
	case slices.ContainsFunc(entries, Entry.StoppedByParent):
		return Verdict{Kind: result.Assertion, Rule: ruleParent, Message: "stopped by a failure that was raised on its parent test"}
	case len(entries) == 0:
		return Verdict{Kind: result.Assertion, Rule: ruleNoMessage}
	}
	verdict := entries[len(entries)-1].verdict()
	verdict.Rule = ruleLastLog
	return verdict
}

// withLoggedCause gives a wait that ran out the kind of the error that its last poll logged.
func withLoggedCause(wait Verdict, before Entry) Verdict {
	if cause := before.verdict(); cause.isSystemError() && cause.Kind != result.Unknown {
		wait.Kind, wait.Message = cause.Kind, wait.Message+": "+cause.Message
	}
	return wait
}

// verdict reads e as a failure, whatever its level.
func (e Entry) verdict() Verdict {
	var verdict Verdict
	switch {
	case isPanic(e.Text):
		verdict = Verdict{Kind: result.Crash, Rule: rulePanic, Message: text.FirstLine(e.Text)}
	case isRace(e.Text):
		verdict = Verdict{Kind: result.Race, Rule: ruleRace, Message: text.FirstLine(e.Text)}
	case isTestify(e.Text):
		verdict = testifyVerdict(e.Text)
	case isMock(e.Text):
		verdict = Verdict{Kind: result.Assertion, Rule: ruleMock, Message: e.Text}
	case isGomega(e.Text):
		verdict = gomegaVerdict(e.Text)
	default:
		verdict = plainVerdict(e.Text)
	}
	verdict.File, verdict.Line = e.File, e.Line
	return verdict
}
