package prices

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Parse reads a price as the user types it, MODEL=INPUT,OUTPUT. Spaces and dollar signs are allowed.
func Parse(value string) (model string, price Price, err error) {
	model, amounts, _ := strings.Cut(value, "=")
	model = strings.TrimSpace(model)
	input, output, ok := strings.Cut(amounts, ",")
	if model == "" || !ok || strings.Contains(output, ",") {
		return "", Price{}, fmt.Errorf(
			"%q is not MODEL=INPUT,OUTPUT; give the dollars for a million tokens, as in my-model=2.50,10", value)
	}
	if price.Input, err = parseDollars(input); err != nil {
		return "", Price{}, fmt.Errorf("the input price of %q: %w", model, err)
	}
	if price.Output, err = parseDollars(output); err != nil {
		return "", Price{}, fmt.Errorf("the output price of %q: %w", model, err)
	}
	return model, price, nil
}

func parseDollars(text string) (float64, error) {
	text = strings.TrimSpace(text)
	dollars, err := strconv.ParseFloat(strings.TrimSpace(strings.Trim(text, "$")), 64)
	if err != nil || math.IsNaN(dollars) || math.IsInf(dollars, 0) || math.Signbit(dollars) {
		return 0, fmt.Errorf("%q is not an amount of dollars; use 0 or more, as in 2.50", text)
	}
	return dollars, nil
}
