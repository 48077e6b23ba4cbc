package options

import (
	"fmt"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/result"
)

func withInput(name, value string) (Options, error) {
	return FromAction(func(variable string) string {
		return map[string]string{"INPUT_" + strings.ToUpper(name): value}[variable]
	})
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	for _, c := range []struct {
		input string
		field func(Options) any
		want  map[string]string
	}{
		{"max-attempts", func(o Options) any { return o.Policy.MaxAttempts }, map[string]string{"": "3", " 5\r\n": "5"}},
		{"max-retry-rate", func(o Options) any { return o.MaxRetryRate }, map[string]string{"20%": "0.2", "20 %": "0.2", ".25": "0.25", "0,2": "0.2", "0": "0", "None": "1"}},
		{"timeout", func(o Options) any { return o.Timeout }, map[string]string{"5m": "5m0s", "1h 30M": "1h30m0s", "5 minutes": "5m0s", "90 sec": "1m30s", "250ms": "250ms"}},
		{"comment", func(o Options) any { return o.Comment }, map[string]string{"True": "always", "false": "never", "On_Retry": "on-retry"}},
		{"retry-on", func(o Options) any { return o.Policy.On }, map[string]string{"Assertion, rate limit,": "[assertion rate_limit]", "server\r\nformat": "[server format]", "[server timeout]": "[server timeout]"}},
		{"attempts", func(o Options) any { return o.Policy.Overrides }, map[string]string{"a=b = 2\r\n\r\n c=1\r\n": "[{a=b 2 0} {c 1 0}]"}},
		{"pr-number", func(o Options) any { return o.PRNumber }, map[string]string{"#12": "12"}},
		{"command", func(o Options) any { return o.Command }, map[string]string{"cd e2e\r\nmake\r\n": "cd e2e\nmake"}},
	} {
		for typed, want := range c.want {
			if o, err := withInput(c.input, typed); err != nil || fmt.Sprint(c.field(o)) != want {
				t.Errorf("%s: %q gives %v, %v; want %s", c.input, typed, c.field(o), err, want)
			}
		}
	}
}

func TestBadValuesAreNamedWithTheValidOnes(t *testing.T) {
	for _, c := range [][3]string{
		{"max-attempts", "21", "1 to 20"}, {"max-retry-rate", "20", "20%"}, {"max-retry-rate", "NaN", "0 to 1"},
		{"timeout", "30", "5m"}, {"retry-on", "crash", "rate_limit, server or unknown"}, {"retry-budget", "-1", "or none"},
		{"attempts", "5", "REGEX=N"}, {"attempts", "TestA=0", "1 to 20"}, {"system-pattern", "(", "missing closing )"},
		{"junit-input", "[a", "glob"}, {"shard", "0/2", "I from 1"}, {"parallel-attempts", "maybe", "true or false"},
		{"junit-format", "plain", "annotated or strict"}, {"min-passes", "4", "max-attempts 3"},
	} {
		_, err := withInput(c[0], c[1])
		for _, want := range c {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: %q gives %v, which lacks %q", c[0], c[1], err, want)
			}
		}
	}
}

func TestLeg(t *testing.T) {
	for key, want := range map[string]string{
		"": "e2e", "null": "e2e", "nightly": "nightly", "3": "3",
		"{\n  \"os\": \"linux\",\n  \"go\": 1.25\n}": "e2e (go=1.25, os=linux)",
	} {
		if got := (Options{CommentKey: key}).Leg("e2e"); got != want {
			t.Errorf("%q names the leg %q, want %q", key, got, want)
		}
	}
}

func TestShardsShareALeg(t *testing.T) {
	for key, want := range map[string]string{
		`{"n": "2/3"}`: "e2e", `{"model": "a", "shard": 2}`: "e2e (model=a)", `{"beams": 2, "part": 2}`: "e2e (beams=2)",
	} {
		if got := (Options{CommentKey: key, Shard: result.Shard{Index: 2, Count: 3}}).Leg("e2e"); got != want {
			t.Errorf("%q names the leg %q, want %q", key, got, want)
		}
	}
}
