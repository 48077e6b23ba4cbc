package options

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
)

// mostSamples is the limit on min-samples.
const mostSamples = 100

func sampleCount(value string) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 || n > mostSamples {
		return 0, fmt.Errorf("bad value %q; use a whole number from 1 to %d", value, mostSamples)
	}
	return n, nil
}

// A test's name may hold an equals sign, as in "ask[top_k=3]". What follows one is taken for a day only if it is
// written like one, in any country's way.
var datedValue = regexp.MustCompile(`^(.*?)\s*=\s*(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*|\d{8})$`)

// dated reads REGEX or REGEX=DATE.
func dated(value string) (rule history.Dated, err error) {
	pattern := value
	if match := datedValue.FindStringSubmatch(value); match != nil {
		day, err := time.Parse("2006-1-2", match[2])
		if err != nil {
			return rule, fmt.Errorf("in %q: %q is not a day; write it as YYYY-MM-DD, such as 2027-03-31", value, match[2])
		}
		pattern, rule.End = match[1], day.AddDate(0, 0, 1)
	}
	if pattern == "" {
		return rule, fmt.Errorf("in %q: the pattern is missing; a dot matches every test", value)
	}
	rule.Pattern, err = compile(pattern)
	return rule, err
}

func addQuarantine(o *Options, value string) error {
	rule, err := dated(value)
	o.Quarantine = append(o.Quarantine, rule)
	return err
}

func addAccepted(o *Options, value string) error {
	rule, err := dated(value)
	if err == nil && rule.End.IsZero() {
		return fmt.Errorf("bad value %q; use REGEX=DATE with the last day to forget, such as TestRefund=2027-03-31", value)
	}
	o.Accepted = append(o.Accepted, rule)
	return err
}

func skipLimit(value string) (result.SkipLimit, error) {
	if strings.HasSuffix(value, "%") {
		if share, err := fraction(value); err == nil {
			return result.SkipLimit{Most: math.Round(share*1e6) / 1e4, Percent: true}, nil
		}
	} else if n, err := atLeast(0)(value); err == nil {
		return result.SkipLimit{Most: float64(n)}, nil
	}
	return result.SkipLimit{}, fmt.Errorf("bad value %q; use a number of tests such as 3, a percentage such as 10%%", value)
}
