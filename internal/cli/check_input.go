package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/org/llm-e2e-action/internal/sys/limit"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/validate"
)

type checkSample struct {
	id     json.RawMessage
	answer validate.Answer
}

// The limits on the input. One text is held to the same limit with and without --jsonl.
const (
	maxCheckText  limit.MiB = 16
	maxCheckJSONL limit.MiB = 256
	maxCheckLines           = 1_000_000
)

// read takes in all of the input first, so that a bad line is found before any judge is paid.
func (r checkRequest) read(input io.Reader) ([]checkSample, error) {
	if r.file != "" {
		file, err := os.Open(r.file)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		input = file
	}
	samples, err := r.parse(input)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(r.file, "standard input"), err)
	}
	return samples, nil
}

func (r checkRequest) parse(input io.Reader) ([]checkSample, error) {
	most := maxCheckText
	if r.jsonl {
		most = maxCheckJSONL
	}
	data, err := most.Read(input)
	if err != nil {
		return nil, err
	}
	content, err := decodeCheckInput(data)
	switch {
	case err != nil:
		return nil, err
	case r.jsonl:
		return parseCheckLines(content)
	}
	return []checkSample{{answer: validate.Answer{Text: content}}}, nil
}

// decodeCheckInput gives UTF-8 in which every line ends with an LF.
func decodeCheckInput(data []byte) (string, error) {
	data, err := text.Decode(data)
	if err != nil {
		return "", err
	}
	input := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	number := 0
	for line := range strings.Lines(input) {
		// UTF-16 without a byte order mark is valid UTF-8, but has a zero byte in its first character.
		if number++; !utf8.ValidString(line) || strings.ContainsRune(input[:min(len(input), 2)], 0) {
			return "", fmt.Errorf("line %d is not UTF-8; save it as UTF-8", number)
		}
	}
	return input, nil
}

func parseCheckLines(input string) ([]checkSample, error) {
	if strings.Count(strings.TrimSpace(input), "\n") >= maxCheckLines {
		return nil, fmt.Errorf("it has more lines than the limit of %d; split it", maxCheckLines)
	}
	var samples []checkSample
	number := 0
	for line := range strings.Lines(input) {
		number++
		// Files that were joined keep a byte order mark each.
		if line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); line == "" {
			continue
		}
		sample, err := parseCheckLine(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		if sample.id == nil {
			sample.id = json.RawMessage(strconv.Itoa(number))
		}
		samples = append(samples, sample)
	}
	if len(samples) == 0 {
		return nil, errors.New(`there is no {"id", "text"} line, so nothing was checked`)
	}
	return samples, nil
}

func parseCheckLine(line string) (checkSample, error) {
	if err := maxCheckText.Check(int64(len(line))); err != nil {
		return checkSample{}, err
	}
	var fields struct {
		ID        json.RawMessage
		Text      *string
		Seconds   float64
		ToolCalls []struct {
			Name      string
			Arguments json.RawMessage
		} `json:"tool_calls"`
	}
	var mistyped *json.UnmarshalTypeError
	switch err := json.Unmarshal([]byte(line), &fields); {
	case errors.As(err, &mistyped) && mistyped.Field != "":
		return checkSample{}, fmt.Errorf("%q cannot be a JSON %s", strings.ToLower(mistyped.Field), mistyped.Value)
	case mistyped != nil:
		return checkSample{}, fmt.Errorf("want one JSON object on each line, not a JSON %s", mistyped.Value)
	case err != nil:
		return checkSample{}, fmt.Errorf("want one JSON object on each line: %w", err)
	case fields.Text == nil && fields.ToolCalls == nil:
		return checkSample{}, errors.New(`"text" is missing or null`)
	case fields.Seconds < 0 || fields.Seconds > 1e9:
		return checkSample{}, fmt.Errorf(`"seconds" is %g, which is no duration`, fields.Seconds)
	}
	answer := validate.Answer{Duration: time.Duration(fields.Seconds * float64(time.Second))}
	if fields.Text != nil {
		answer.Text = *fields.Text
	}
	for i, call := range fields.ToolCalls {
		if call.Name == "" {
			return checkSample{}, fmt.Errorf(`tool call %d has no "name"; write {"name", "arguments"}`, i+1)
		}
		// Providers give the arguments as an object, or as a string that holds one.
		var arguments string
		if json.Unmarshal(call.Arguments, &arguments) != nil {
			arguments = string(bytes.TrimSpace(call.Arguments))
		}
		answer.ToolCalls = append(answer.ToolCalls, validate.ToolCall{Name: call.Name, Arguments: arguments})
	}
	return checkSample{id: fields.ID, answer: answer}, nil
}
