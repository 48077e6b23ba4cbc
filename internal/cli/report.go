package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/pipeline/merge"
	"github.com/org/llm-e2e-action/internal/report/dashboard"
	"github.com/org/llm-e2e-action/internal/report/outputdir"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// reportOn merges result.json and JUnit files, and publishes them as one run.
// A file that is missing or unreadable is a problem, and the others still count.
func reportOn(ctx context.Context, p Process, o options.Options) int {
	patterns := slices.Concat(o.Results, o.Args)
	if len(patterns) == 0 {
		return p.badUsage(errors.New("report needs files: llm-e2e report [flags] FILE|GLOB"))
	}
	if err := outputdir.Prepare(o.OutputDir); err != nil {
		return p.badUsage(err)
	}
	parts, faults := merge.Read(patterns, o.Leg(p.Env.Get("GITHUB_JOB")))
	past := openHistory(ctx, p, o)
	for i := range parts {
		part := &parts[i].Run
		p.redactor(o).Run(part)
		ledger.Shorten(part.Tests)
		requireTests(part)
		if part.Baseline == nil {
			past.compare(part)
		}
		past.record(ctx, *part)
	}
	run := merge.Runs(parts, o.MinLegs)
	for _, fault := range faults {
		run.Problems = append(run.Problems, result.Problem{Kind: result.NotRun, Message: p.redactor(o).String(text.OneLine(fault.Error()))})
	}
	// Each shard may be empty, but not all of them.
	requireTests(&run)
	judgeRetryRate(&run, o.MaxRetryRate)
	run.Warnings = append(run.Warnings, past.warnings...)
	return publish(ctx, p, o, run, dashboard.Summary(past.recorded, run.Leg))
}
