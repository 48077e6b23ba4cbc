package history

import (
	"slices"

	"github.com/org/llm-e2e-action/internal/result"
)

const (
	// requestRuns is how many of the latest runs keep their requests' digests, which are most of a run's size.
	requestRuns = 6
	// varying stands in for the digest of a test whose attempts in one run did not ask the same.
	varying result.RequestDigest = "*"
)

func requestOf(test result.Test) (request result.RequestDigest) {
	for _, attempt := range test.Attempts {
		switch first := attempt.FirstRequest(); {
		case first == "":
		case request != "" && first != request:
			return varying
		default:
			request = first
		}
	}
	return request
}

// dropOldRequests counts only the runs that watched their calls.
func (l *Leg) dropOldRequests() {
	kept := 0
	for i := range slices.Backward(l.Runs) {
		if len(l.Runs[i].Requests) > 0 {
			if kept++; kept > requestRuns {
				l.Runs[i].Requests = nil
			}
		}
	}
}

// usualRequest is what a test asked when it last ran. It is empty if that is unknown, or if the request changes in
// every other run or more often, as when it holds the time or an id.
func usualRequest(runs []Run, column int) result.RequestDigest {
	var requests []result.RequestDigest
	for _, run := range slices.Backward(runs) {
		request := At(run.Requests, column)
		if request != "" {
			requests = append(requests, request)
		} else if len(requests) == 0 && At(run.Outcomes, column).Counts().Runs > 0 {
			return ""
		}
	}
	steps, changes := len(requests)-1, len(slices.Compact(slices.Clone(requests)))-1
	if len(requests) == 0 || slices.Contains(requests, varying) || changes > 0 && 2*changes >= steps {
		return ""
	}
	return requests[0]
}
