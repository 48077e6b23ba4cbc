package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"

	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/validate"
)

const checkUsage = `Usage: llm-e2e check [--check NAME[=ARG]]... [--jsonl] [FILE]

Validates the text of FILE, or of standard input.

  --check NAME[=ARG]   a check to run; repeatable (default basic)
  --jsonl              read {"id", "text"} lines, which may add "tool_calls" and
                       "seconds", and print {"id", "passed", "checks"} for each

A text passes when it:
%s
A text or a line may hold up to %d MiB, and all lines together %d MiB. There may
be %d lines, and a schema file may hold %d MiB.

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
		fmt.Fprintf(p.Stdout, checkUsage, validate.Usage(), maxCheckText, maxCheckJSONL, maxCheckLines, validate.MaxSchemaSize)
		return exitPassed
	}
	var samples []checkSample
	if err == nil {
		samples, err = request.read(p.Stdin)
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
	all, secrets, status := validate.All(request.checks...), redact.New(p.Env), exitPassed
	for _, sample := range samples {
		findings := validate.Required(ctx, sample.answer, all(ctx, sample.answer))
		for i, f := range findings {
			findings[i].Reason = secrets.Excerpt(f.Reason, sample.answer.Text)
			if code := checkExit(f); code != exitPassed && status != exitFailed {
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
	var specs []string
	flags := flag.NewFlagSet("check", flag.ContinueOnError)
	flags.BoolVar(&request.jsonl, "jsonl", false, "")
	flags.Func("check", "", func(spec string) error {
		specs = append(specs, spec)
		return nil
	})
	files, err := options.ParseFlags(flags, args, true)
	if err != nil {
		return request, fmt.Errorf("%w; see llm-e2e check --help", err)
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
