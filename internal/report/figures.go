package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/text"
)

// figuresSection holds the numbers that a reviewer rarely needs.
func figuresSection(v view) section {
	lines := present(append([]string{strings.TrimSpace(v.retryCost()), causesLine(v), v.historyNotice(asCode(60))},
		v.usage()...)...)
	return each(lines, func(line string, _ detail) string { return "- " + line + "\n" }).folded("📊 Figures")
}

// causesLine counts, for each check, the failures that were followed by a
// retry. An attempt that failed two checks counts for both.
func causesLine(v view) string {
	const mostNames = 6
	counts, other := map[string]int{}, 0
	for _, test := range v.Tests {
		for i, attempt := range test.Attempts[:max(0, len(test.Attempts)-1)] {
			if !attempt.Broke() || attempt.Sample || test.Attempts[i+1].Sample {
				continue
			}
			names := map[string]bool{}
			for _, check := range attempt.Checks {
				if check.Required && !check.Passed && !names[check.Name] {
					names[check.Name] = true
					counts[check.Name]++
				}
			}
			if len(names) == 0 {
				other++
			}
		}
	}
	if len(counts) == 0 {
		return ""
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	var parts []string
	for _, check := range names[:min(len(names), mostNames)] {
		parts = append(parts, fmt.Sprintf("%s: **%d**", checkName(check), counts[check]))
	}
	if len(names) > mostNames {
		parts = append(parts, text.Count(len(names)-mostNames, "more check"))
	}
	if other > 0 {
		parts = append(parts, fmt.Sprintf("other failures: **%d**", other))
	}
	return "Retries caused by " + strings.Join(parts, " · ")
}

// usage has a line for the tokens, one for the retries' calls and one for the requests, where any are known.
func (v view) usage() []string {
	tokens, requests, retryTokens := v.totals.Tokens, v.totals.Requests, v.totals.RetryTokens
	var lines []string
	bound, retries := "", ""
	if v.ModelCalls != "" {
		usage, retried := v.Usage(), v.RetryUsage()
		tokens, retryTokens = usage.Tokens, retried.Tokens.Total()
		if retries = retried.Figures(v.ModelCalls); retries != "" {
			retryTokens = 0
		}
		if usage.Uncounted > 0 {
			bound = "at least "
		}
	}
	if tokens.Input > 0 || tokens.Output > 0 {
		figures := fmt.Sprintf("Tokens: %s%s in, %s out", bound, text.Thousands(tokens.Input), text.Thousands(tokens.Output))
		if retryTokens > 0 {
			figures += "; " + text.Thousands(retryTokens) + " of them on retries"
		}
		lines = append(lines, figures)
	}
	if retries != "" {
		lines = append(lines, "Retries: "+retries)
	}
	if calls := requests.Successful + requests.Failed; calls > 0 && requests.Successful >= 0 && requests.Failed >= 0 {
		figures := fmt.Sprintf("Requests: %s successful, %s failed (%s success)",
			text.Thousands(requests.Successful), text.Thousands(requests.Failed),
			text.Percent(float64(requests.Successful)/float64(calls)))
		if requests.Timed > 0 {
			figures += fmt.Sprintf("; mean %s with retries, range %s to %s",
				text.Seconds(requests.Seconds/float64(requests.Timed)),
				text.Seconds(requests.MinSeconds), text.Seconds(requests.MaxSeconds))
		}
		lines = append(lines, figures)
	}
	return lines
}
