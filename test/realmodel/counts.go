package main

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/org/llm-e2e-action/internal/result"
)

// counts are a run's calls and tokens. The input includes what was cached.
type counts struct{ calls, input, cached, output int }

func reportedCounts(run result.Run) counts {
	usage := run.Usage()
	sum := counts{calls: usage.Calls, input: usage.Tokens.Input, output: usage.Tokens.Output}
	for _, call := range eachCallOnce(run) {
		sum.cached += call.CachedTokens
	}
	return sum
}

func eachCallOnce(run result.Run) []result.Call {
	calls := slices.Clone(run.Calls)
	for _, test := range run.Tests {
		for _, attempt := range test.Attempts {
			for _, call := range attempt.Calls {
				if !call.Shared {
					calls = append(calls, call)
				}
			}
		}
	}
	return calls
}

// llama-server logs these three for each call.
var (
	promptLine = regexp.MustCompile(`prompt eval time =.* / +(\d+) tokens`)
	outputLine = regexp.MustCompile(`  eval time =.* / +(\d+) tokens`)
	heldLine   = regexp.MustCompile(`stop processing: n_tokens = (\d+)`)
)

// loggedCounts reads llama-server's log. It gives the prompt's tokens less the cached ones, so the whole prompt is
// worked out from the tokens held at the end of a call, which are all but the answer's last.
func loggedCounts(log string) counts {
	total := func(line *regexp.Regexp) (sum int) {
		for _, match := range line.FindAllStringSubmatch(log, -1) {
			n, _ := strconv.Atoi(match[1])
			sum += n
		}
		return sum
	}
	calls, output := len(heldLine.FindAllString(log, -1)), total(outputLine)
	input := total(heldLine) + calls - output
	return counts{calls: calls, input: input, cached: input - total(promptLine), output: output}
}
