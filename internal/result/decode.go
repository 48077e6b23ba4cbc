package result

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Decode reads a result.json. The file may come from a fork, so whatever could
// make a red run look green is an error; its strings stay untrusted.
func Decode(data []byte) (Run, error) {
	var header struct{ Version int }
	if err := json.Unmarshal(data, &header); err != nil {
		return Run{}, withLine(err, data)
	}
	switch {
	case header.Version > Version:
		return Run{}, fmt.Errorf("it has format version %d, and this release reads up to %d; use a newer llm-e2e", header.Version, Version)
	case header.Version < 1:
		return Run{}, errors.New("it has no format version, so it is not a result.json of llm-e2e")
	}
	var doc document
	if err := json.Unmarshal(data, &doc); err != nil {
		return Run{}, withLine(err, data)
	}
	for _, test := range doc.Tests {
		if err := test.validate(); err != nil {
			return Run{}, fmt.Errorf("test %q %w", test.Name, err)
		}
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
	case t.Status == Skipped && t.Failures() > 0:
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
