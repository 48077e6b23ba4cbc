package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/validate"
)

type checkSample struct {
	id     json.RawMessage
	answer validate.Answer
}

// read takes in all of the input first, so that a bad line is found before any judge is paid.
func (r checkRequest) read(ctx context.Context, stdin io.Reader) ([]checkSample, error) {
	data, err := r.readBytes(ctx, stdin)
	if err != nil {
		return nil, err
	}
	input, err := decodeCheckInput(data)
	samples := []checkSample{{answer: validate.Answer{Text: input}}}
	if err == nil && r.jsonl {
		samples, err = parseCheckLines(input)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmp.Or(r.file, "standard input"), err)
	}
	return samples, nil
}

// readBytes gives up on an interrupt, which would not end a read from a terminal or a pipe.
func (r checkRequest) readBytes(ctx context.Context, stdin io.Reader) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		if r.file == "" {
			data, err = io.ReadAll(stdin)
		} else {
			data, err = os.ReadFile(r.file)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, errors.New("interrupted while waiting for input")
	}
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
