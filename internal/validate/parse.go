package validate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/limit"
	"github.com/org/llm-e2e-action/internal/text"
)

// A spec is a check as the command line writes it.
type spec struct {
	name, argument, summary string
	build                   func(argument string) (Check, error)
}

func specs() []spec {
	return []spec{
		{"basic", "", "not_empty, not_gibberish, not_error, no_loop and no_template_leak", plain(Basic)},
		{"not_empty", "", "has something to read", plain(NotEmpty)},
		{"min_length", "=N", "has at least N characters", withNumber(MinLength)},
		{"max_length", "=N", "has at most N characters", withNumber(MaxLength)},
		{"not_gibberish", "", "is not keyboard mash, random text or a wrong encoding", plain(NotGibberish)},
		{"not_error", "[=LIST]", "is not an error message, and has none of your fallback phrases", withList(NotError)},
		{"no_loop", "", "is not stuck repeating itself", plain(NoLoop)},
		{"no_template_leak", "", "shows no chat tokens, extra turns or unfilled placeholders", plain(NoTemplateLeak)},
		{"sentence_structure", "", "has the spaces, capitals and punctuation of its script", plain(SentenceStructure)},
		{"contains_any", "=LIST", "has one of the phrases", withList(ContainsAny)},
		{"contains_all", "=LIST", "has all of the phrases", withList(ContainsAll)},
		{"not_contains", "=LIST", "has none of the phrases", withList(NotContains)},
		{"matches", "=REGEX", "has a match of the regular expression", func(s string) (Check, error) {
			return Matches(s, ""), nil
		}},
		{"not_refusal", "", "does not open by declining", plain(NotRefusal)},
		{"json", "", "is JSON, whole or in a code fence", plain(JSON)},
		{"json_schema", "=SCHEMA", "is JSON that fits the schema", parseJSONSchema},
		{"code", "=LANGUAGE", "has code in that language", func(s string) (Check, error) { return Code(s), nil }},
		{"tool_call", "=NAME[:SCHEMA]", "calls the tool, with arguments that fit the schema", parseToolCall},
		{"max_duration", "=TIME", "took at most TIME, such as 2.5s", parseMaxDuration},
		{judgeName, "=RUBRIC", "meets the rubric, in the opinion of another model",
			func(s string) (Check, error) { return Judge(s), nil }},
	}
}

// Usage lists what Parse accepts.
func Usage() string {
	var usage strings.Builder
	for _, s := range specs() {
		fmt.Fprintf(&usage, "  %-24s %s\n", s.name+s.argument, s.summary)
	}
	usage.WriteString("\nA LIST is comma-separated, or a JSON array. A SCHEMA is JSON, or @FILE.\n")
	return usage.String()
}

// Parse builds the check that "NAME" or "NAME=ARG" describes.
func Parse(description string) (Check, error) {
	name, argument, hasArgument := strings.Cut(description, "=")
	var names []string
	for _, s := range specs() {
		names = append(names, s.name)
		switch {
		case s.name != name:
			continue
		case hasArgument && s.argument == "":
			return nil, fmt.Errorf("check %s takes no argument", name)
		case argument == "" && strings.HasPrefix(s.argument, "="):
			return nil, fmt.Errorf("check %s needs an argument: %s%s", name, name, s.argument)
		}
		check, err := s.build(argument)
		if err == nil {
			err = setupFault(check)
		}
		if err != nil {
			return nil, fmt.Errorf("check %s: %w", name, err)
		}
		return check, nil
	}
	return nil, fmt.Errorf("unknown check %q; use %s", name, text.Or(names))
}

// setupFault finds bad arguments by a dry run. It uses a cancelled context, so that no judge is called.
func setupFault(check Check) error {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	for _, f := range check(ctx, Answer{Duration: 1}) {
		if f.Kind == result.Setup {
			return errors.New(f.Reason)
		}
	}
	return nil
}

func plain(build func() Check) func(string) (Check, error) {
	return func(string) (Check, error) { return build(), nil }
}

func withNumber(build func(int) Check) func(string) (Check, error) {
	return func(argument string) (Check, error) {
		n, err := strconv.Atoi(argument)
		if err != nil {
			return nil, fmt.Errorf("%q is not a whole number", argument)
		}
		return build(n), nil
	}
}

func withList(build func(...string) Check) func(string) (Check, error) {
	return func(argument string) (Check, error) {
		var phrases []string
		if strings.HasPrefix(strings.TrimSpace(argument), "[") {
			if err := json.Unmarshal([]byte(argument), &phrases); err != nil {
				return nil, fmt.Errorf(`a list that opens with [ must be a JSON array of strings, such as ["a", "b"]: %w`, err)
			}
		} else if argument != "" {
			for phrase := range strings.SplitSeq(argument, ",") {
				phrases = append(phrases, strings.TrimSpace(phrase))
			}
		}
		return build(phrases...), nil
	}
}

func parseJSONSchema(argument string) (Check, error) {
	schema, err := readSchema(argument)
	if err != nil {
		return nil, err
	}
	return JSONSchema(schema), nil
}

func parseToolCall(argument string) (Check, error) {
	// A tool's name may have colons of its own.
	for i := range argument {
		if rest, ok := strings.CutPrefix(argument[i:], ":"); ok && (rest == "" || strings.ContainsAny(rest[:1], "{@ \n")) {
			schema, err := readSchema(rest)
			if err != nil {
				return nil, err
			}
			return ToolCallTo(argument[:i], schema), nil
		}
	}
	if strings.ContainsAny(argument, "{@=,") {
		return nil, fmt.Errorf("%s is not a tool's name; write NAME or NAME:SCHEMA", opening(argument))
	}
	return ToolCallTo(argument, ""), nil
}

// MaxSchemaSize is the limit on a schema that is read from a file.
const MaxSchemaSize limit.MiB = 4

func readSchema(argument string) (string, error) {
	schema := strings.TrimSpace(argument)
	if path, ok := strings.CutPrefix(schema, "@"); ok {
		data, err := MaxSchemaSize.ReadFile(path)
		if err != nil {
			return "", fmt.Errorf("the schema file: %w", err)
		}
		schema = strings.TrimFunc(string(data), isInvisible)
	}
	if schema == "" {
		return "", errors.New("the schema is empty")
	}
	return schema, nil
}

func parseMaxDuration(argument string) (Check, error) {
	limit, err := time.ParseDuration(argument)
	if err != nil {
		if limit, err = time.ParseDuration(argument + "s"); err != nil {
			return nil, fmt.Errorf("%q is not a time such as 2.5s or 800ms", argument)
		}
	}
	return MaxDuration(limit), nil
}
