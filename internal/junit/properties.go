package junit

import (
	"fmt"
	"strconv"

	gojunit "github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/org/llm-e2e-action/internal/result"
)

func properties(test result.Test, d callDetail) *[]gojunit.Property {
	list := []gojunit.Property{{Name: "attempts", Value: strconv.Itoa(len(test.Attempts))}}
	if test.Quarantined {
		list = append(list, gojunit.Property{Name: "quarantined", Value: "true"})
	}
	if total := result.UsageOf(test.Attempts); total.Calls > 0 {
		add := func(name, value string) { list = append(list, gojunit.Property{Name: name, Value: value}) }
		usage(total.Tokens, result.Requests{}, add)
		spending(total, d.mode, add)
	}
	for i, attempt := range test.Attempts {
		add := func(name, value string) {
			list = append(list, gojunit.Property{Name: fmt.Sprintf("attempt.%d.%s", i+1, name), Value: value})
		}
		if attempt.Sample {
			add("sample", "true")
		}
		if attempt.Broke() {
			add("reason", reason(attempt))
			add("kind", kindName(attempt.Kind))
		}
		// Checks are numbered, since one attempt may run the same check twice.
		for j, check := range attempt.Checks {
			add(fmt.Sprintf("check.%d.%s", j+1, checkState(check)), describeCheck(check))
		}
		own := attempt.Usage()
		if d.mode != "" {
			attempt.Tokens = own.Tokens
		}
		usage(attempt.Tokens, attempt.Requests, add)
		spending(own, d.mode, add)
		d.properties(attempt.Calls, add)
	}
	return &list
}

func checkState(check result.Check) string {
	switch {
	case check.Passed:
		return "passed"
	case check.Required:
		return "failed"
	}
	return "warning"
}

// usage gives add a property for each figure that was reported.
func usage(tokens result.Tokens, requests result.Requests, add func(name, value string)) {
	if tokens != (result.Tokens{}) {
		add("tokens.input", strconv.Itoa(tokens.Input))
		add("tokens.output", strconv.Itoa(tokens.Output))
	}
	if calls := requests.Successful + requests.Failed; calls > 0 {
		add("requests.successful", strconv.Itoa(requests.Successful))
		add("requests.failed", strconv.Itoa(requests.Failed))
		add("requests.success_rate", fmt.Sprintf("%.3f", float64(requests.Successful)/float64(calls)))
	}
	if requests.Timed > 0 {
		add("requests.mean_seconds", seconds(requests.Seconds/float64(requests.Timed)))
		add("requests.min_seconds", seconds(requests.MinSeconds))
		add("requests.max_seconds", seconds(requests.MaxSeconds))
	}
}
