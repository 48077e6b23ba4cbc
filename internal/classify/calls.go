package classify

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
)

const ruleModelCall = "model_call" // a fault on the wire, which the test did not show

// CallFacts are what the proxy saw of one call to the model.
type CallFacts struct {
	// Status is 0 if no reply came.
	Status int
	// OwnKey says that the request bore one of the job's keys, and Refused that it went past a limit of the run.
	OwnKey, Refused bool
	// Ended says that the reply ended as HTTP should, and Broken that the connection failed. With neither, the client
	// left, or is still waiting.
	Ended, Broken bool
	NetworkError  error
	// Complete says that the reply holds a whole answer, with its end mark if it is Streamed.
	Complete, Streamed bool
	// Reported is the provider's own account of an error.
	Reported string
}

// Call says how a call went wrong, if it did, in words that quote no one. fault is set only if the provider or the
// network is to blame. Tests provoke a 400 or a 404, try out a wrong key, and hang up once they have read enough.
func Call(f CallFacts) (fault result.Kind, what string) {
	switch {
	case f.Refused:
		return result.Quota, "llm-e2e refused the call, because the run had reached max-calls or max-cost"
	case f.Status >= http.StatusBadRequest:
		return f.statusFault(), fmt.Sprintf("the provider answered %d", f.Status)
	case f.Status >= http.StatusMultipleChoices:
		return "", ""
	case f.Reported != "":
		kind, _ := systemKind(f.Reported)
		if !kind.FailedCall() {
			kind = result.Server
		}
		return kind, "the provider reported an error in the middle of its reply"
	case f.Complete:
		return "", ""
	case f.Broken && f.Status == 0:
		var network net.Error
		if errors.As(f.NetworkError, &network) && network.Timeout() || errors.Is(f.NetworkError, context.DeadlineExceeded) {
			return result.Timeout, fmt.Sprint("the provider could not be reached in time: ", f.NetworkError)
		}
		return result.Connection, fmt.Sprint("the provider could not be reached: ", f.NetworkError)
	case f.Broken:
		return result.Connection, "the connection broke in the middle of the answer"
	case f.Ended && f.Streamed:
		return result.Connection, "the provider ended its stream before the answer was complete"
	case f.Ended:
		return result.Server, fmt.Sprintf("the provider answered %d without a whole answer", f.Status)
	}
	return "", "the client did not wait for the end of the answer"
}

func (f CallFacts) statusFault() result.Kind {
	kind, _ := statusKind(f.Status)
	switch {
	case f.Status == http.StatusPaymentRequired, kind != "" && quotaError().MatchString(f.Reported):
		return result.Quota
	case kind == result.Auth && !f.OwnKey:
		return ""
	}
	return kind
}

// WeighCalls amends an attempt by its calls to the model, which can make it redder and never greener. retried lists the
// kinds in retry-on.
func WeighCalls(attempt *result.Attempt, patterns Patterns, retried []result.Kind) {
	var faults []Cause
	for _, call := range attempt.Calls {
		// A test that passed may have a fallback, and a fault among parallel tests may be another's.
		blamesPass := call.Among <= 1 && !slices.ContainsFunc(attempt.Calls, result.Call.Succeeded)
		if call.Unhealed() && (attempt.Broke() || attempt.Outcome == result.OutcomePassed && blamesPass) {
			faults = append(faults, faultCause(call, *attempt))
		}
	}
	if faults == nil {
		return
	}
	// A pattern that excuses the test's own failure must not also excuse an outage that it never mentioned.
	fault := gravest(faults, retried)
	if patterns.apply(fault, "").Kind == result.Assertion {
		return
	}
	own := Cause{Kind: attempt.Kind}
	if attempt.Rule == ruleFailedRequest && own.Kind == fault.Kind {
		// The test's process saw the same fault. The proxy's account replaces it.
		own.Kind = ""
		_, attempt.Message, _ = strings.Cut(attempt.Message, result.ThenFailed)
	}
	if own.Kind == "" || own.Kind == result.Unknown && attempt.Rule != "system_pattern" ||
		gravest([]Cause{own, fault}, retried) == fault {
		attempt.Outcome, attempt.Kind, attempt.Rule = result.OutcomeErrored, fault.Kind, ruleModelCall
		attempt.Message = fault.Message + consequence(*attempt)
	}
}

func faultCause(call result.Call, attempt result.Attempt) Cause {
	cause := Cause{Kind: call.Fault, Rule: ruleModelCall, Message: shorten(call.Error, 2*operandBytes)}
	switch {
	case call.Among > 1:
		cause.Message = fmt.Sprintf("in one of %d attempts that ran in parallel, %s", call.Among, cause.Message)
	case call.Shared:
		cause.Message = "in the test's set-up, " + cause.Message
	}
	if !attempt.Broke() {
		cause.Message += ". The test passed without any answer from the model, which proves nothing"
	}
	return cause
}

func consequence(attempt result.Attempt) string {
	if attempt.Message == "" {
		return ""
	}
	return result.ThenFailed + attempt.Message
}
