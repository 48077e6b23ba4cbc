package options

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
	"github.com/org/llm-e2e-action/internal/text"
)

const none = "none"

func orNone[T any](value string, unset T, parse func(string) (T, error)) (T, error) {
	if strings.EqualFold(value, none) {
		return unset, nil
	}
	parsed, err := parse(value)
	if err != nil {
		return unset, fmt.Errorf("%w, or %s", err, none)
	}
	return parsed, nil
}

// oneOf ignores case, and takes a hyphen, an underscore and a space for one another.
func oneOf[S ~string](value string, valid ...S) (S, error) {
	plain := strings.NewReplacer("_", "-", " ", "-")
	for _, candidate := range valid {
		if strings.EqualFold(plain.Replace(value), plain.Replace(string(candidate))) {
			return candidate, nil
		}
	}
	return "", fmt.Errorf("unknown value %q; use %s", value, text.Or(valid))
}

func boolean(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("unknown value %q; use true or false", value)
}

// switchOr is oneOf for an input that people also take for a switch.
func switchOr[S ~string](value string, on, off S, valid ...S) (S, error) {
	switch isOn, notSwitch := boolean(value); {
	case notSwitch != nil:
		return oneOf(value, valid...)
	case isOn:
		return on, nil
	}
	return off, nil
}

func shard(value string) (result.Shard, error) {
	first, second, _ := strings.Cut(value, "/")
	index, _ := strconv.Atoi(strings.TrimSpace(first))
	count, _ := strconv.Atoi(strings.TrimSpace(second))
	if index < 1 || index > count || count > result.MaxShards {
		return result.Shard{},
			fmt.Errorf("bad value %q; use I/N with I from 1 to N and N up to %d, such as 2/4", value, result.MaxShards)
	}
	return result.Shard{Index: index, Count: count}, nil
}

func atLeast(least int) func(string) (int, error) {
	return func(value string) (int, error) {
		n, err := strconv.Atoi(value)
		if err != nil || n < least {
			return 0, fmt.Errorf("bad value %q; use a whole number from %d up", value, least)
		}
		return n, nil
	}
}

func attemptCount(value string) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 || n > result.AttemptLimit {
		return 0, fmt.Errorf("bad value %q; use a whole number from 1 to %d", value, result.AttemptLimit)
	}
	return n, nil
}

func pullRequestNumber(value string) (int, error) { return atLeast(1)(strings.TrimPrefix(value, "#")) }

func fraction(value string) (float64, error) {
	number, percent := strings.CutSuffix(value, "%")
	share, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(number), ",", ".", 1), 64)
	if percent {
		share /= 100
	}
	if inRange := share >= 0 && share <= 1; err != nil || !inRange {
		return 0, fmt.Errorf("bad value %q; use a fraction from 0 to 1 such as 0.2, a percentage such as 20%%", value)
	}
	return share, nil
}

var spelledUnit = regexp.MustCompile(`(h)(?:ours?|rs?)|(m)in(?:ute)?s?|(s)ec(?:ond)?s?`)

func duration(value string) (time.Duration, error) {
	compact := strings.Join(strings.Fields(strings.ToLower(value)), "")
	d, err := time.ParseDuration(spelledUnit.ReplaceAllString(compact, "$1$2$3"))
	if err != nil || d < 0 {
		return 0, fmt.Errorf("bad value %q; use a duration with its unit, such as 90s, 5m or 1h30m", value)
	}
	return d, nil
}

func kinds(value string) ([]result.Kind, error) {
	var list []result.Kind
	for item := range strings.FieldsFuncSeq(strings.Trim(value, "[]"), func(r rune) bool { return r == ',' || r == '\n' }) {
		words := []string{strings.TrimSpace(item)}
		if _, err := oneOf(words[0], result.RetryableKinds...); err != nil {
			words = strings.FieldsFunc(item, unicode.IsSpace)
		}
		for _, word := range words {
			kind, err := oneOf(word, result.RetryableKinds...)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(list, kind) {
				list = append(list, kind)
			}
		}
	}
	if len(list) == 0 {
		return nil, fmt.Errorf("no kind in %q; use %s", value, text.Or(result.RetryableKinds))
	}
	return list, nil
}

func checkGlob(value string) error {
	if !doublestar.ValidatePattern(filepath.ToSlash(value)) {
		return fmt.Errorf("%q is not a glob; use *, **, ?, [abc] and {a,b}, and close each bracket", value)
	}
	return nil
}

func compile(value string) (*regexp.Regexp, error) {
	pattern, err := regexp.Compile(value)
	if err != nil {
		return nil, fmt.Errorf("%q is not a regular expression in Go's syntax: %w", value, err)
	}
	return pattern, nil
}

func addOverride(o *Options, value string) error {
	equals := strings.LastIndexByte(value, '=')
	if equals < 1 {
		return fmt.Errorf("bad value %q; use REGEX=N, such as TestRefund=5 (max-attempts sets every test's attempts)", value)
	}
	pattern, err := compile(strings.TrimSpace(value[:equals]))
	if err != nil {
		return err
	}
	override, attempts := retry.Override{Pattern: pattern}, value[equals+1:]
	if passes, of, found := strings.Cut(attempts, "/"); found {
		override.Passes, err = attemptCount(strings.TrimSpace(passes))
		attempts = of
	}
	if err == nil {
		override.Attempts, err = attemptCount(strings.TrimSpace(attempts))
	}
	switch {
	case err != nil:
		return fmt.Errorf("in %q: %w", value, err)
	case override.Passes > override.Attempts:
		return fmt.Errorf("in %q: %d passes cannot fit in %d attempts; write passes/attempts",
			value, override.Passes, override.Attempts)
	}
	o.Policy.Overrides = append(o.Policy.Overrides, override)
	return nil
}
