package cli

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/report/console"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/validate"
)

type checkPrinter func(id json.RawMessage, findings []validate.Finding) error

func (p Process) checkTextPrinter() checkPrinter {
	secrets := redact.New(p.Env)
	return func(_ json.RawMessage, findings []validate.Finding) error {
		out := console.NewStream(p.Stdout, secrets)
		for _, f := range findings {
			switch {
			case f.Passed:
				fmt.Fprintf(out, "pass  %s\n", f.Name)
			case f.Kind == "":
				fmt.Fprintf(out, "FAIL  %s: %s\n", f.Name, f.Reason)
			default:
				fmt.Fprintf(out, "ERROR %s (%s): %s\n", f.Name, f.Kind, f.Reason)
			}
		}
		return out.Close()
	}
}

type checkedJSON struct {
	ID     json.RawMessage `json:"id"`
	Passed bool            `json:"passed"`
	Checks []findingJSON   `json:"checks"`
}

type findingJSON struct {
	Name     string      `json:"name"`
	Passed   bool        `json:"passed"`
	Required bool        `json:"required"`
	Reason   string      `json:"reason"`
	Kind     result.Kind `json:"kind,omitempty"`
	Skipped  bool        `json:"skipped,omitempty"`
}

func (p Process) checkJSONPrinter() checkPrinter {
	return func(id json.RawMessage, findings []validate.Finding) error {
		checked := checkedJSON{ID: id, Passed: true}
		for _, f := range findings {
			checked.Passed = checked.Passed && f.Passed
			checked.Checks = append(checked.Checks, findingJSON{f.Name, f.Passed, true, f.Reason, f.Kind, f.Skipped})
		}
		line, err := json.Marshal(checked)
		if err != nil {
			return err
		}
		// The Actions runner obeys "##[" anywhere in a line. Escaped, it decodes to the same value.
		_, err = p.Stdout.Write(append(bytes.ReplaceAll(line, []byte("#"), []byte(`\u0023`)), '\n'))
		return err
	}
}
