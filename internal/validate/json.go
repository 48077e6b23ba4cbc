package validate

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// JSON fails an answer that is not JSON, either whole or in its code fences.
func JSON() Check {
	return onText("json", func(s string) error {
		_, err := jsonDocuments(s)
		return err
	})
}

// JSONSchema is JSON, and each document must fit the schema. A schema may
// refer to its own parts, and to no file or URL.
func JSONSchema(schema string) Check {
	const name = "json_schema"
	compiled, err := compileSchema(schema)
	if err != nil {
		return misconfigured(name, err)
	}
	return onText(name, func(s string) error {
		documents, err := jsonDocuments(s)
		for i := 0; err == nil && i < len(documents); i++ {
			err = fitSchema(compiled, documents[i])
		}
		return err
	})
}

// ToolCallTo fails an answer without a call to the tool. The arguments of
// every call to it must be a JSON object and, unless schema is empty, fit it.
func ToolCallTo(tool, schema string) Check {
	const name = "tool_call"
	if strings.TrimSpace(tool) == "" {
		return misconfigured(name, errors.New("needs the name of a tool"))
	}
	if schema == "" {
		schema = "true"
	}
	compiled, err := compileSchema(schema)
	if err != nil {
		return misconfigured(name, err)
	}
	return onAnswer(name, func(answer Answer) error {
		var called []string
		for _, call := range answer.ToolCalls {
			called = append(called, call.Name)
			if call.Name != tool {
				continue
			}
			if err := fitArguments(compiled, call.Arguments); err != nil {
				return fmt.Errorf("arguments of %q: %w", tool, err)
			}
		}
		switch {
		case len(called) == 0:
			return fmt.Errorf("no tool was called, want %q; the answer is %s", tool, opening(answer.Text))
		case !slices.Contains(called, tool):
			return fmt.Errorf("called %q, want %q", called, tool)
		}
		return nil
	})
}

func fitArguments(schema *jsonschema.Schema, arguments string) error {
	// Providers send nothing for a tool that takes no arguments.
	if strings.TrimSpace(arguments) == "" {
		arguments = "{}"
	}
	if err := jsonSyntax(arguments); err != nil {
		return err
	}
	if !strings.HasPrefix(strings.TrimSpace(arguments), "{") {
		return fmt.Errorf("not a JSON object: %s", opening(arguments))
	}
	return fitSchema(schema, arguments)
}

// jsonDocuments returns the whole answer, else its json fences, else its fences without a language.
func jsonDocuments(s string) ([]string, error) {
	s = strings.TrimFunc(s, isInvisible)
	whole := jsonSyntax(s)
	if whole == nil {
		return []string{s}, nil
	}
	documents := fencedBodies(s, "json")
	if len(documents) == 0 {
		documents = fencedBodies(s, "")
	}
	if len(documents) == 0 {
		inner, fenced := strings.CutPrefix(s, "```")
		if !fenced || !strings.HasSuffix(inner, "```") || strings.Contains(inner, "\n") {
			return nil, whole
		}
		documents = []string{strings.TrimPrefix(strings.TrimSuffix(inner, "```"), "json")}
	}
	for _, document := range documents {
		if err := jsonSyntax(document); err != nil {
			return nil, err
		}
	}
	return documents, nil
}

func fencedBodies(s string, languages ...string) []string {
	var bodies []string
	for _, block := range fences(s) {
		if slices.Contains(languages, block.language) {
			bodies = append(bodies, block.body)
		}
	}
	return bodies
}

func jsonSyntax(s string) error {
	err := json.Unmarshal([]byte(s), new(json.RawMessage))
	var syntax *json.SyntaxError
	switch {
	case !errors.As(err, &syntax):
		return err
	case strings.TrimSpace(s) == "":
		return errors.New("not JSON: there is no text")
	case strings.Contains(err.Error(), "unexpected end"):
		return fmt.Errorf("the JSON stops short at %s; was the token limit reached?", around(s, len(s), len(s)))
	}
	at := min(int(syntax.Offset), len(s))
	return fmt.Errorf("not JSON at byte %d of %s: %w", at, around(s, at, at), err)
}

// noLoader keeps a schema from reading files or calling hosts.
type noLoader struct{}

func (noLoader) Load(string) (any, error) {
	return nil, errors.New("a $ref may only point inside the schema; put the part under $defs")
}

const schemaURL = "schema:///root"

func compileSchema(schema string) (*jsonschema.Schema, error) {
	if err := jsonSyntax(schema); err != nil {
		return nil, fmt.Errorf("bad schema: %w", err)
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(schema))
	if err != nil {
		return nil, fmt.Errorf("bad schema: %w", err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(noLoader{})
	compiler.AssertFormat()
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, fmt.Errorf("bad schema: %w", err)
	}
	compiled, err := compiler.Compile(schemaURL)
	if err != nil {
		return nil, fmt.Errorf("bad schema: %w", err)
	}
	return compiled, nil
}

func fitSchema(schema *jsonschema.Schema, document string) error {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(document))
	if err != nil {
		return err
	}
	if number := hugeNumber(value); number != "" {
		return fmt.Errorf("the number %s is out of range", opening(number))
	}
	var misfit *jsonschema.ValidationError
	if err := schema.Validate(value); !errors.As(err, &misfit) {
		return err
	}
	faults := schemaFaults(misfit)
	slices.Sort(faults)
	return fmt.Errorf("%s in %s", strings.Join(faults[:min(len(faults), 5)], "; "), opening(document))
}

// hugeNumber finds a number beyond float64, such as 1e999999999, which the schema library cannot compare.
func hugeNumber(value any) string {
	var parts []any
	switch value := value.(type) {
	case json.Number:
		_, exponent, _ := strings.Cut(strings.ToLower(string(value)), "e")
		if _, err := value.Float64(); err != nil || len(strings.TrimLeft(exponent, "+-0")) > 3 || len(value) > 1000 {
			return string(value)
		}
	case []any:
		parts = value
	case map[string]any:
		for _, part := range value {
			parts = append(parts, part)
		}
	}
	for _, part := range parts {
		if number := hugeNumber(part); number != "" {
			return number
		}
	}
	return ""
}

func schemaFaults(misfit *jsonschema.ValidationError) []string {
	if len(misfit.Causes) == 0 {
		return []string{strings.TrimPrefix(misfit.Error(), "at '': ")}
	}
	var faults []string
	for _, cause := range misfit.Causes {
		faults = append(faults, schemaFaults(cause)...)
	}
	return faults
}
