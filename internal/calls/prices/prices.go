// Package prices estimates what a model call cost, from the user's own prices or a built-in table. The table holds
// list prices, without discounts for batches or quiet hours and without the fees of a provider's own tools.
// generate.py writes it from the data of genai-prices.
package prices

import (
	"maps"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/calls/format"
)

const million = 1e6

// Price is what a million tokens cost, in dollars.
type Price struct{ Input, Output float64 }

// Table prices calls. Its zero value has only the built-in prices.
type Table struct {
	// Own holds the user's prices by model, which outrank the built-in ones. Cached input costs as input in them.
	Own map[string]Price
}

// Cost returns the dollars for one call to a host, which may have a port. models lists the call's names for its
// model, the response's before the request's, and the user's price for any of them wins. The cost is not known if no
// name has a price, or if the call reported no usage.
func (t Table) Cost(host string, models []string, usage format.Usage) (dollars float64, known bool) {
	if usage == (format.Usage{}) {
		return 0, false
	}
	for _, model := range models {
		if price, ok := t.own(model); ok {
			return (float64(usage.Input)*price.Input + float64(usage.Output)*price.Output) / million, true
		}
	}
	m := builtIn().find(hostName(host), models)
	if m == nil || m.input == nil {
		return 0, false
	}
	return m.cost(usage), true
}

// own prefers the exact name, and otherwise ignores case.
func (t Table) own(model string) (Price, bool) {
	if price, ok := t.Own[model]; ok {
		return price, true
	}
	for _, name := range slices.Sorted(maps.Keys(t.Own)) {
		if strings.EqualFold(name, model) {
			return t.Own[name], true
		}
	}
	return Price{}, false
}
