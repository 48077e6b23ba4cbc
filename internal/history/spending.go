package history

import (
	"math"

	"github.com/org/llm-e2e-action/internal/result"
)

// Spending is what the model calls of a whole run used, those that no test owns included.
type Spending struct {
	Calls int `json:"calls"`
	// OtherTokens are those of the calls that no test owns. The tests' are in [Run.Tokens].
	OtherTokens int `json:"other_tokens,omitempty"`
	// Microdollars is nil if no call had a price.
	Microdollars *int64 `json:"microdollars,omitempty"`
	// Unpriced calls are missing from the cost, and Uncounted ones from the tokens too.
	Unpriced  int `json:"unpriced,omitempty"`
	Uncounted int `json:"uncounted,omitempty"`
}

// addSpending adds the calls of one shard, or of the whole run.
func (r *Run) addSpending(part result.Run) {
	if part.ModelCalls == "" {
		return
	}
	if r.Spending == nil {
		r.Spending = &Spending{}
	}
	sum, usage := r.Spending, part.Usage()
	sum.Calls, sum.Unpriced, sum.Uncounted = sum.Calls+usage.Calls, sum.Unpriced+usage.Unpriced, sum.Uncounted+usage.Uncounted
	sum.OtherTokens += result.Run{Calls: part.Calls}.Usage().Tokens.Total()
	if cost := microdollars(usage); cost != nil {
		if sum.Microdollars != nil {
			*cost += *sum.Microdollars
		}
		sum.Microdollars = cost
	}
}

// microdollars is nil if the cost is unknown, which a model that is free must not be confused with.
func microdollars(usage result.Usage) *int64 {
	if usage.Priced == 0 {
		return nil
	}
	cost := int64(math.Round(usage.Cost * 1e6))
	return &cost
}

// Dollars reads a cost of the history. One below zero, as in an edited file, is unknown too.
func Dollars(microdollars *int64) (dollars float64, known bool) {
	if microdollars == nil || *microdollars < 0 {
		return 0, false
	}
	return float64(*microdollars) / 1e6, true
}
