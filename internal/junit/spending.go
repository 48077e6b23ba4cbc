package junit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	gojunit "github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/org/llm-e2e-action/internal/result"
)

// spending gives add a property for each figure of the calls that is known. Tokens are left to [usage].
func spending(u result.Usage, mode result.ModelCalls, add func(name, value string)) {
	if u.Calls == 0 {
		return
	}
	add("calls", strconv.Itoa(u.Calls))
	if u.Uncounted > 0 {
		add("calls.uncounted", strconv.Itoa(u.Uncounted))
	}
	if u.Unpriced > 0 && mode != result.Replay {
		add("calls.unpriced", strconv.Itoa(u.Unpriced))
	}
	if u.Dollars(mode) != "" {
		add("cost", strconv.FormatFloat(math.Round(u.Cost*1e9)/1e9, 'f', -1, 64))
	}
}

// addRun gives the run's own suite the figures of the whole run, and the calls that were not one attempt's own.
func (s *testsuite) addRun(run result.Run) {
	mode := run.ModelCalls
	figures := func(prefix string, u result.Usage) {
		add := func(name, value string) { s.AddProperty(prefix+name, value) }
		usage(u.Tokens, result.Requests{}, add)
		spending(u, mode, add)
	}
	story := run.Spending(shortLine)
	figures("run.", run.Usage())
	retries := run.RetryUsage()
	figures("retries.", retries)
	if retries.Calls > 0 {
		story += "\nretries: " + retries.Figures(mode)
	}
	legs := run.LegUsage()
	for i, leg := range slices.Sorted(maps.Keys(legs)) {
		prefix := fmt.Sprintf("leg.%d.", i+1)
		s.AddProperty(prefix+"name", shortLine(leg))
		figures(prefix, legs[leg])
		story += "\nleg " + shortLine(leg) + ": " + cmp.Or(legs[leg].Figures(mode), "no model call was seen")
	}
	if len(run.Calls) > 0 {
		d := callDetail{mode: mode, calls: 200, bytes: 2048}
		story += "\nmodel calls that no single test owns:" + d.list(run.Calls)
	}
	s.SystemOut = &gojunit.Output{Data: story}
}
