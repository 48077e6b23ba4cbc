package result

import (
	"encoding/json"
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
	// Readers may iterate over both lists without a check for null.
	if run.Tests == nil {
		run.Tests = []Test{}
	}
	if run.Problems == nil {
		run.Problems = []Problem{}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(document{Version, run.Verdict(), run})
}
