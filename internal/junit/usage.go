package junit

import (
	"fmt"
	"strconv"

	"github.com/org/llm-e2e-action/internal/result"
)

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

// totalUsage is [usage] over every attempt of tests.
func totalUsage(tests []result.Test, add func(name, value string)) {
	var tokens result.Tokens
	var requests result.Requests
	for _, test := range tests {
		for _, attempt := range test.Attempts {
			tokens, requests = tokens.Add(attempt.Tokens), requests.Add(attempt.Requests)
		}
	}
	usage(tokens, requests, add)
}
