package calls

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// review adds what the calls say of the run as a whole.
func (w *Watcher) review(run *result.Run) {
	all := slices.Clone(run.Calls)
	for _, test := range run.Tests {
		for _, attempt := range test.Attempts {
			all = append(all, attempt.Calls...)
		}
	}
	if len(all) == 0 && result.Count(run.Tests).Executed() > 0 {
		w.warn("No model call was seen. " + w.likelyCause())
	}
	if failure, ok := everyCallFailed(all); ok {
		w.problem(cmp.Or(failure.Fault, result.Setup),
			"no call to the model succeeded, so the tests show nothing of it. The first: "+failure.Error)
	}
	w.warnOfHiddenFaults(*run)
	if len(all) > 0 {
		w.warnOfStaleRetries(*run)
	}
	w.judgeLimits(run)
	run.Problems, run.Warnings = append(run.Problems, w.problems...), append(run.Warnings, w.warnings...)
}

func (w *Watcher) likelyCause() string {
	proxyFor := (&httpproxy.Config{HTTPSProxy: w.proxy.URL(rootCaller), NoProxy: w.jobProxy().NoProxy}).ProxyFunc()
	for _, host := range w.hosts() {
		if chosen, _ := proxyFor(&url.URL{Scheme: "https", Host: host}); chosen == nil {
			return "NO_PROXY keeps " + host + " from the proxy that watches them."
		}
	}
	if len(w.setting.BaseURLs) > 0 {
		names := strings.Join(slices.Sorted(maps.Keys(w.setting.BaseURLs)), " and ")
		return "The tests did not use " + names + ". They may mock the model, or call a server that was started before this step."
	}
	return "If the model is on this machine or on a host of your own, add its host, or the variable that holds its URL, to " +
		"model-endpoints. A server that was started before this step or in a container is not watched, nor is a mock."
}

// everyCallFailed returns the first failed call if none succeeded. Tests may well provoke a 400 and nothing else.
func everyCallFailed(calls []result.Call) (result.Call, bool) {
	first := slices.IndexFunc(calls, func(call result.Call) bool {
		kind, _ := classify.ErrorText(call.Error)
		provoked := (call.Status == http.StatusBadRequest || call.Status == http.StatusUnprocessableEntity) &&
			kind != result.Auth && kind != result.Quota
		return !call.Refused && (call.Unhealed() || call.Status >= http.StatusBadRequest && !provoked && call.Fault == "")
	})
	if first < 0 || slices.ContainsFunc(calls, result.Call.Succeeded) {
		return result.Call{}, false
	}
	return calls[first], true
}

// warnOfHiddenFaults names the faults that made no test red: the application may have a fallback, or may hide them.
func (w *Watcher) warnOfHiddenFaults(run result.Run) {
	for _, call := range run.Calls {
		if call.Unhealed() && !call.Refused && !call.Shared {
			w.warn("A model call that belongs to no test failed: " + call.Error)
			break
		}
	}
	var names []string
	var first result.Call
	for _, test := range run.Tests {
		for _, attempt := range test.Attempts {
			i := slices.IndexFunc(attempt.Calls, func(call result.Call) bool { return call.Unhealed() && !call.Refused })
			if i >= 0 && !attempt.Broke() {
				if names = append(names, test.Name); len(names) == 1 {
					first = attempt.Calls[i]
				}
				break
			}
		}
	}
	if len(names) > 0 {
		w.warn(fmt.Sprintf("%s did not fail, although a model call failed meanwhile: %s", text.Some(names), first.Error))
	}
}

// warnOfStaleRetries names the tests whose retry could only judge the same answer again.
func (w *Watcher) warnOfStaleRetries(run result.Run) {
	var names []string
	for _, test := range run.Tests {
		if slices.ContainsFunc(test.Retries(), func(a result.Attempt) bool {
			return len(a.Calls) == 0 && a.Outcome == result.OutcomeFailed
		}) {
			names = append(names, test.Name)
		}
	}
	if len(names) > 0 {
		w.warn("A retry of " + text.Some(names) + " asked the model nothing new. The answer may be held in a cache, or in a " +
			"fixture or hook that several tests share; only a call that the test itself makes is tried again.")
	}
}

func (w *Watcher) judgeLimits(run *result.Run) {
	closeGate := func(name, message string) {
		if w.refused > 0 {
			message += ", so " + text.Count(w.refused, "further call") + " did not reach the provider"
		}
		run.ClosedGates = append(run.ClosedGates, result.ClosedGate{Name: name, Message: message})
	}
	if limit := w.settings.MaxCalls; limit != nil && w.refused > 0 && w.forwarded >= *limit {
		closeGate("max-calls", "the run reached its limit of "+text.Count(*limit, "model call"))
	}
	limit := w.settings.MaxCost
	if limit == nil {
		return
	}
	if w.spent > *limit || w.refused > 0 && w.spent >= *limit {
		closeGate("max-cost", fmt.Sprintf("the run spent %s and reached its limit of %s",
			text.Dollars(w.spent), text.Dollars(*limit)))
	}
	if unpriced := run.Usage().Unpriced; unpriced > 0 {
		w.warn(fmt.Sprintf("max-cost could not count %s, for lack of a price or of token counts. Set prices, or max-calls too.",
			text.Count(unpriced, "model call")))
	}
}
