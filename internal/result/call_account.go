package result

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
)

// A Quote makes untrusted text fit for one report, as Markdown's code span does.
type Quote func(string) string

// Facts says who was called and what was unusual about it, in the words that every report uses.
func (c Call) Facts(quote Quote) []string {
	facts := []string{cmp.Or(quote(c.Model), quote(c.Endpoint), "unknown model")}
	for _, fact := range []string{c.Trouble(quote), c.Ending(quote), c.sharing()} {
		if fact != "" {
			facts = append(facts, fact)
		}
	}
	return facts
}

// Trouble says how the call went wrong. It is empty if it did not.
func (c Call) Trouble(quote Quote) string {
	what := quote(c.Error)
	if what == "" && c.Status >= http.StatusMultipleChoices {
		what = fmt.Sprint("status ", c.Status)
	}
	if c.Refused {
		return "refused by a limit of the run"
	}
	if c.Fault == "" {
		return what
	}
	label := c.Fault.Label() + ", not healed"
	if c.Healed {
		label = c.Fault.Label() + ", healed by sending it again"
	}
	if what == "" {
		return label
	}
	return label + ": " + what
}

// Ending says why the answer ended. It is empty for a plain stop.
func (c Call) Ending(quote Quote) string {
	if finish := quote(c.Finish); finish != "" && c.Finish != "stop" {
		return "ended with " + finish
	}
	return ""
}

func (c Call) sharing() string {
	switch {
	case c.Among > 1:
		return fmt.Sprintf("shared by %d attempts", c.Among)
	case c.Shared:
		return "shared"
	}
	return ""
}

// Answered reports whether the model wrote something or finished, even with a blank answer. An embedding is no answer.
func (c Call) Answered() bool { return c.Answer != "" || len(c.ToolCalls) > 0 || c.Finish != "" }

// Unusual reports whether the call went wrong, drew a warning, or ended with neither a stop nor a tool call.
func (c Call) Unusual() bool {
	return c.Fault != "" || c.Error != "" || c.Refused || c.Status >= http.StatusBadRequest || len(c.Checks) > 0 ||
		!slices.Contains([]string{"", "stop", "tool_calls"}, c.Finish)
}

// Telling returns, in order, the indexes of at most n calls that say most about all of them. It prefers the last call,
// then the first fault that was not healed, the first call, the unusual ones and the latest.
func Telling(calls []Call, n int) []int {
	var chosen []int
	choose := func(i int) {
		if i >= 0 && i < len(calls) && len(chosen) < n && !slices.Contains(chosen, i) {
			chosen = append(chosen, i)
		}
	}
	choose(len(calls) - 1)
	choose(slices.IndexFunc(calls, Call.Unhealed))
	choose(0)
	for _, wanted := range []func(Call) bool{Call.Unhealed, Call.Unusual, func(Call) bool { return true }} {
		for i := len(calls) - 1; i >= 0 && len(chosen) < n; i-- {
			if wanted(calls[i]) {
				choose(i)
			}
		}
	}
	slices.Sort(chosen)
	return chosen
}
