package result

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/org/llm-e2e-action/internal/sys/limit"
)

// Version is the format of result.json that this release writes.
const Version = 1

// MaxSize is the limit on a result.json.
const MaxSize limit.MiB = 256

// A file of MaxSize, indented as [Encode] writes it, has about three million entries.
var maxContent = limit.JSON{Objects: 4_000_000, Entries: 4_000_000, Width: 500_000}

// maxAttempts bounds the reports, which take about a kilobyte of memory for each attempt.
const maxAttempts = 1_000_000

type document struct {
	Version int    `json:"version"`
	Verdict Status `json:"verdict"`
	Run
}

// Encode writes run as result.json.
func Encode(w io.Writer, run Run) error {
	tests := run.Tests
	doc := document{Version, run.Verdict(), run}
	// Readers may iterate over both lists without a check for null.
	doc.Tests, doc.Problems = []Test{}, append([]Problem{}, run.Problems...)
	frame, err := indented(doc, "")
	if err != nil {
		return err
	}
	// Tests go out one by one: encoded together, they would be in memory three times over.
	const list = "\n \"tests\": ["
	before, after, _ := bytes.Cut(frame, []byte(list))
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s%s", before, list)
	for i, test := range tests {
		entry, err := indented(test, "  ")
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n  %s", ","[:min(i, 1)], entry)
	}
	fmt.Fprintf(out, "%s\n", after)
	return out.Flush()
}

func indented(value any, prefix string) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, " ")
	err := encoder.Encode(value)
	return bytes.TrimSpace(data.Bytes()), err
}

// Decode reads a result.json. The file may come from a fork, so whatever could
// make a red run look green is an error; its strings stay untrusted.
func Decode(data []byte) (Run, error) {
	if err := maxContent.Check(data); err != nil {
		return Run{}, err
	}
	var header struct{ Version int }
	if err := json.Unmarshal(data, &header); err != nil {
		return Run{}, withLine(err, data)
	}
	switch {
	case header.Version > Version:
		return Run{}, fmt.Errorf("it has format version %d, and this release reads up to %d; use a newer llm-e2e",
			header.Version, Version)
	case header.Version < 1:
		return Run{}, errors.New("it has no format version, so it is not a result.json of llm-e2e")
	}
	var doc document
	if err := json.Unmarshal(data, &doc); err != nil {
		return Run{}, withLine(err, data)
	}
	attempts := 0
	for _, test := range doc.Tests {
		if attempts += len(test.Attempts); attempts > maxAttempts {
			return Run{}, fmt.Errorf("it has more attempts than the limit of %d", maxAttempts)
		}
		if err := test.validate(); err != nil {
			return Run{}, fmt.Errorf("test %q %w", test.Name, err)
		}
	}
	// A merge repeats the leg's name for each entry.
	entries := len(doc.Tests) + len(doc.Problems) + len(doc.ClosedGates) + len(doc.Warnings) + len(doc.Calls)
	if err := MaxSize.Check(int64(len(doc.Leg)) * int64(entries)); err != nil {
		return Run{}, fmt.Errorf("with its leg's name on each test, %w", err)
	}
	if shard := doc.Shard; shard.Count != 0 && (shard.Index < 1 || shard.Index > shard.Count || shard.Count > MaxShards) {
		return Run{}, fmt.Errorf("there is no shard %s", shard)
	}
	if doc.Verdict != Passed && doc.Run.Verdict() == Passed {
		return Run{}, fmt.Errorf("its verdict is %q, but it lists nothing that went wrong", doc.Verdict)
	}
	return doc.Run, nil
}

func (t Test) validate() error {
	for _, attempt := range t.Attempts {
		if !slices.Contains([]Outcome{OutcomePassed, OutcomeFailed, OutcomeErrored, OutcomeSkipped}, attempt.Outcome) {
			return fmt.Errorf("has an attempt with the unknown outcome %q", attempt.Outcome)
		}
	}
	switch {
	case !slices.Contains([]Status{Passed, Flaky, Failed, Errored, Skipped}, t.Status):
		return fmt.Errorf("has the unknown status %q", t.Status)
	case t.Status == Skipped && t.Failures() > 0 && !t.Quarantined:
		return errors.New("is skipped, but has a failed attempt")
	case t.Status != Skipped && !t.Status.Red() && t.PassedOn() == 0:
		return fmt.Errorf("is %s, but has no attempt that passed", t.Status)
	}
	return nil
}

func withLine(err error, data []byte) error {
	var syntax *json.SyntaxError
	if errors.As(err, &syntax) {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	return err
}
