package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"

	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/validate"
)

const checkUsage = `Usage: llm-e2e check [--check NAME[=ARG]]... [--jsonl] [FILE]

Validates the text of FILE, or of standard input.

  --check NAME[=ARG]   a check to run; repeatable (default basic)
  --jsonl              read {"id", "text"} lines, which may add "tool_calls" and
                       "seconds", and print {"id", "passed", "checks"} for each

A text passes when it:
%s
Exit codes: 0 passed, 1 a text failed, 2 bad usage or input, 3 a check gave no verdict.
`

type checkRequest struct {
	checks []validate.Check
	jsonl  bool
	file   string
}

func check(ctx context.Context, p Process, args []string) int {
	request, err := parseCheckFlags(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintf(p.Stdout, checkUsage, validate.Usage())
		return exitPassed
	}
	var samples []checkSample
	if err == nil {
		samples, err = request.read(ctx, p.Stdin)
	}
	if err != nil {
		// Programs parse standard output, so an annotation must stay out of it.
		p.Stdout = io.Discard
		return p.badUsage(err)
	}
	show := p.checkTextPrinter()
	if request.jsonl {
		show = p.checkJSONPrinter()
	}
	all, status := validate.All(request.checks...), exitPassed
	for _, sample := range samples {
		findings := all(ctx, sample.answer)
		for i := range findings {
			findings[i] = findings[i].Required()
			if code := checkExit(findings[i]); code != exitPassed && status != exitFailed {
				status = code
			}
		}
		if err := errors.Join(show(sample.id, findings), ctx.Err()); err != nil {
			fmt.Fprintln(p.Stderr, "llm-e2e: check stopped early:", err)
			return exitErrored
		}
	}
	return status
}

// checkExit tells a text that failed, as one that is an error message does, from a check that could not decide.
func checkExit(f validate.Finding) int {
	switch {
	case f.Passed:
		return exitPassed
	case f.Kind == "" || f.Name == validate.NotErrorName:
		return exitFailed
	}
	return exitErrored
}

func parseCheckFlags(args []string) (checkRequest, error) {
	var request checkRequest
	var specs, files []string
	flags := flag.NewFlagSet("check", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&request.jsonl, "jsonl", false, "")
	flags.Func("check", "", func(spec string) error {
		specs = append(specs, spec)
		return nil
	})
	// Flags may follow the file.
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return request, fmt.Errorf("%w; see llm-e2e check --help", err)
		}
		if args = flags.Args(); len(args) > 0 {
			files, args = append(files, args[0]), args[1:]
		}
	}
	if len(files) > 1 {
		return request, fmt.Errorf("check reads one file, and was given %q", files)
	}
	if len(files) == 1 && files[0] != "-" {
		request.file = files[0]
	}
	if len(specs) == 0 {
		specs = []string{"basic"}
	}
	var faults []error
	for _, spec := range specs {
		parsed, err := validate.Parse(spec)
		request.checks, faults = append(request.checks, parsed), append(faults, err)
	}
	return request, errors.Join(faults...)
}

type checkPrinter func(id json.RawMessage, findings []validate.Finding) error

func (p Process) checkTextPrinter() checkPrinter {
	return func(_ json.RawMessage, findings []validate.Finding) error {
		out := p.console(options.Options{}).Stream(p.Stdout)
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
	redactor := p.redactor(options.Options{})
	return func(id json.RawMessage, findings []validate.Finding) error {
		checked := checkedJSON{ID: id, Passed: true}
		for _, f := range findings {
			checked.Passed = checked.Passed && f.Passed
			checked.Checks = append(checked.Checks, findingJSON{f.Name, f.Passed, true, redactor.String(f.Reason), f.Kind, f.Skipped})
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
