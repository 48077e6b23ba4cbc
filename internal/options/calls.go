package options

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/calls/prices"
	"github.com/org/llm-e2e-action/internal/result"
)

const off = "off"

func setModelCalls(o *Options, value string) (err error) {
	// Someone who only switches it on has not agreed to show prompts.
	if o.Calls.Mode, err = switchOr(value, result.Observe, off, off, result.Observe, result.Record); o.Calls.Mode == off {
		o.Calls.Mode = ""
	}
	return err
}

func addEndpoints(o *Options, value string) error {
	for endpoint := range strings.FieldsSeq(strings.ReplaceAll(strings.TrimPrefix(value, "- "), ",", " ")) {
		if err := o.Calls.AddEndpoint(endpoint); err != nil {
			return err
		}
	}
	return nil
}

func addPrice(o *Options, value string) error {
	model, price, err := prices.Parse(value)
	if o.Calls.Prices.Own == nil {
		o.Calls.Prices.Own = map[string]prices.Price{}
	}
	o.Calls.Prices.Own[model] = price
	return err
}

// optional gives nil for "none".
func optional[T any](value string, parse func(string) (T, error)) (*T, error) {
	return orNone(value, nil, func(value string) (*T, error) {
		parsed, err := parse(value)
		return &parsed, err
	})
}

func dollars(value string) (float64, error) {
	amount, err := strconv.ParseFloat(strings.Trim(value, "$ "), 64)
	if err != nil || !(amount > 0) || math.IsInf(amount, 0) {
		return 0, fmt.Errorf("bad value %q; use an amount of dollars above 0, such as 2.50", value)
	}
	return amount, nil
}
