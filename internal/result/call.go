package result

import (
	"net/http"
	"slices"
	"strings"
)

// ModelCalls says whether and how a run watched its calls to the model. It is empty if it did not.
type ModelCalls string

// Observe keeps no text of the calls. Record keeps it, and Replay answers from an earlier recording.
const (
	Observe ModelCalls = "observe"
	Record  ModelCalls = "record"
	Replay  ModelCalls = "replay"
)

// A Call is one HTTP request to a model's provider. Under [Observe] it holds none of the conversation's text.
type Call struct {
	// Endpoint is the method, host and path, such as "POST api.openai.com/v1/responses".
	Endpoint string `json:"endpoint,omitempty"`
	Model    string `json:"model,omitempty"`
	// Request is set if the call asked for an answer.
	Request RequestDigest `json:"request,omitempty"`
	// Status is 0 if no reply came.
	Status  int     `json:"status,omitempty"`
	Seconds float64 `json:"seconds"`
	// Fault is set if the provider or the network failed, and Error says how a call went wrong, with or without a fault.
	Fault Kind   `json:"fault,omitempty"`
	Error string `json:"error,omitempty"`
	// Healed marks a fault after which the same request was answered, as when an SDK retries.
	Healed bool `json:"healed,omitempty"`
	// Refused marks a call that went past max-calls or max-cost, and never reached the provider.
	Refused bool `json:"refused,omitempty"`
	// Finish says why the answer ended: stop, length, tool_calls, content_filter, refusal or the provider's own word.
	Finish string `json:"finish,omitempty"`

	// InputTokens includes CachedTokens. All are 0 if the provider did not say.
	InputTokens  int `json:"input_tokens,omitempty"`
	CachedTokens int `json:"cached_tokens,omitempty"`
	OutputTokens int `json:"output_tokens,omitempty"`
	// Cost is in dollars, and nil if the tokens or the price are unknown.
	Cost *float64 `json:"cost,omitempty"`

	// Shared marks a call that may not be this attempt's own. It is then counted under the run, which lists it too.
	// Among is how many attempts were running that could have made it, if there were several.
	Shared bool `json:"shared,omitempty"`
	Among  int  `json:"among,omitempty"`
	// Leg is set for the run's calls in a run that was merged from several legs.
	Leg string `json:"leg,omitempty" text:"whole"`

	// Prompt is the request's last message, not the whole conversation.
	Prompt    string     `json:"prompt,omitempty" text:"answer"`
	Answer    string     `json:"answer,omitempty" text:"answer"`
	ToolCalls []ToolCall `json:"tool_calls,omitempty"`
	// Checks are those of `basic` that the answer failed. For an attempt's own call they are among the attempt's checks.
	Checks []Check `json:"checks,omitempty"`
}

// A ToolCall is a model's request to run a tool.
type ToolCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments,omitempty" text:"answer"`
}

// Tokens is what the call read and wrote.
func (c Call) Tokens() Tokens { return believable(Tokens{c.InputTokens, c.OutputTokens}) }

// A result.json may come from a fork. A figure below zero or past these counts as unknown, so no sum can overflow.
const (
	mostTokens  = 1_000_000_000
	mostDollars = 1_000_000
)

func believable(t Tokens) Tokens {
	if min(t.Input, t.Output) < 0 || max(t.Input, t.Output) > mostTokens {
		return Tokens{}
	}
	return t
}

// Accepted reports whether the provider took the request on, and so may charge for it.
func (c Call) Accepted() bool { return c.Status > 0 && c.Status < http.StatusMultipleChoices }

// Succeeded reports whether the model did its work. A look at the list of models does not show that.
func (c Call) Succeeded() bool { return c.Accepted() && c.Fault == "" && !c.IsLookup() }

// IsLookup reports whether the call only reads facts, such as the list of models or a count of tokens.
func (c Call) IsLookup() bool {
	method, path, _ := strings.Cut(c.Endpoint, " ")
	isRead := (method == http.MethodGet || method == http.MethodHead) && c.Status != http.StatusSwitchingProtocols
	return isRead || strings.HasSuffix(path, "/api/show") ||
		strings.HasSuffix(path, "/count_tokens") || strings.HasSuffix(path, ":countTokens")
}

// Unhealed reports whether the call met a fault that no later call made up for.
func (c Call) Unhealed() bool { return c.Fault != "" && !c.Healed }

// Usage adds up calls to the model.
type Usage struct {
	// Calls leaves out those that were refused.
	Calls  int
	Tokens Tokens
	// Cost is the dollars of the Priced calls. If any are Uncounted or Unpriced, the true figures are at least these.
	Cost   float64
	Priced int
	// Uncounted calls came without their tokens. Unpriced calls have no cost, for that reason or for lack of a price.
	Uncounted, Unpriced int
}

// Add returns the sum of both.
func (u Usage) Add(more Usage) Usage {
	return Usage{
		u.Calls + more.Calls, u.Tokens.Add(more.Tokens), u.Cost + more.Cost,
		u.Priced + more.Priced, u.Uncounted + more.Uncounted, u.Unpriced + more.Unpriced,
	}
}

// Usage is the share of one call. A reply with an error status costs nothing, but a client that left may be charged.
func (c Call) Usage() Usage {
	if c.Refused {
		return Usage{}
	}
	usage := Usage{Calls: 1, Tokens: c.Tokens()}
	switch charged := (c.Accepted() || c.Status == 0 && c.Fault == "") && !c.IsLookup(); {
	case c.Cost != nil && *c.Cost >= 0 && *c.Cost <= mostDollars:
		usage.Cost, usage.Priced = max(*c.Cost, 0), 1
		if c.Error != "" {
			// A stream that broke off has only its opening count.
			usage.Uncounted, usage.Unpriced = 1, 1
		}
	case charged && c.Tokens().Total() == 0:
		usage.Uncounted, usage.Unpriced = 1, 1
	case charged:
		usage.Unpriced = 1
	}
	return usage
}

// Usage is that of the attempt's own calls. The tokens that the test reported itself are not added to theirs:
// [Attempt.Tokens] is the larger of the two. Beside shared calls they are left out, since the run counts those.
func (a Attempt) Usage() (usage Usage) {
	for _, call := range a.Calls {
		if !call.Shared {
			usage = usage.Add(call.Usage())
		}
	}
	if !slices.ContainsFunc(a.Calls, func(c Call) bool { return c.Shared && c.Tokens().Total() > 0 }) {
		reported := believable(a.Tokens)
		usage.Tokens = Tokens{max(usage.Tokens.Input, reported.Input), max(usage.Tokens.Output, reported.Output)}
	}
	return usage
}

// UsageOf adds up attempts, such as those of one test or its [Test.Retries].
func UsageOf(attempts []Attempt) (usage Usage) {
	for _, attempt := range attempts {
		usage = usage.Add(attempt.Usage())
	}
	return usage
}

// Usage counts each of the run's calls once.
func (r Run) Usage() (usage Usage) {
	for _, test := range r.Tests {
		usage = usage.Add(UsageOf(test.Attempts))
	}
	for _, call := range r.Calls {
		usage = usage.Add(call.Usage())
	}
	return usage
}

// RetryUsage is that of the retries' own calls. A call that a retry shared is not in it, and counts as Uncounted and
// Unpriced, since the retries may have used more.
func (r Run) RetryUsage() (usage Usage) {
	for _, test := range r.Tests {
		for _, retry := range test.Retries() {
			usage = usage.Add(retry.Usage())
			for _, call := range retry.Calls {
				if call.Shared && call.Accepted() {
					usage = usage.Add(Usage{Uncounted: 1, Unpriced: 1})
				}
			}
		}
	}
	return usage
}

// LegUsage divides [Run.Usage] among the legs of a merged run. It is empty for a run with one leg.
func (r Run) LegUsage() map[string]Usage {
	legs := map[string]Usage{}
	for _, test := range r.Tests {
		legs[test.Leg] = legs[test.Leg].Add(UsageOf(test.Attempts))
	}
	for _, call := range r.Calls {
		legs[call.Leg] = legs[call.Leg].Add(call.Usage())
	}
	if _, unnamed := legs[""]; unnamed && len(legs) == 1 {
		return nil
	}
	return legs
}
