package result

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

// Version is the format of result.json that this release writes.
const Version = 1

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
