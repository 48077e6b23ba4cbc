package prices

import (
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/calls/format"
)

// A model has no input rate if it is not priced by tokens.
type model struct {
	names rule
	// These are dollars for a million tokens.
	input, output, cached, written rate
	// calls is dollars for a thousand calls.
	calls rate
}

// A rate lists its tiers in ascending order. It is nil if the provider names no such price.
type rate []tier

// A tier's price applies to all of a call's tokens once its input is above a size.
type tier struct{ above, price float64 }

// parseModel reads rates in the order of model's fields, separated by spaces. A rate is "-", or a price followed by
// any tiers, as in "3,200000:6".
func parseModel(text string, names rule) model {
	m := model{names: names}
	rates := []*rate{&m.input, &m.output, &m.cached, &m.written, &m.calls}
	for i, field := range strings.Fields(text) {
		if field == "-" {
			continue
		}
		for step := range strings.SplitSeq("-1:"+field, ",") {
			above, price, _ := strings.Cut(step, ":")
			*rates[i] = append(*rates[i], tier{mustNumber(above), mustNumber(price)})
		}
	}
	return m
}

func mustNumber(text string) float64 {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(err)
	}
	return number
}

// at returns the price for a call with so many input tokens, or the fallback if there is no such rate.
func (r rate) at(input int, fallback float64) float64 {
	price := fallback
	for _, t := range r {
		if float64(input) > t.above {
			price = t.price
		}
	}
	return price
}

func (m *model) cost(u format.Usage) float64 {
	input := m.input.at(u.Input, 0)
	tokens := float64(max(u.Input-u.CachedInput-u.CacheWrite, 0))*input +
		float64(u.CachedInput)*m.cached.at(u.Input, input) +
		float64(u.CacheWrite)*m.written.at(u.Input, input) +
		float64(u.Output)*m.output.at(u.Input, 0)
	return tokens/million + m.calls.at(u.Input, 0)/1000
}
