package cli

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/ledger/shard"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/report/dashboard"
	"github.com/org/llm-e2e-action/internal/report/outputdir"
	"github.com/org/llm-e2e-action/internal/result"
)

func run(ctx context.Context, p Process, o options.Options) int {
	j := &job{Process: p, options: o, console: p.console(o)}
	j.log = j.console.Stream(p.Stdout)
	if err := j.chooseCommand(); err != nil {
		return p.badUsage(err)
	}
	if err := outputdir.Prepare(o.OutputDir); err != nil {
		return p.badUsage(err)
	}
	outputdir.Clear(o.OutputDir)
	leg, past := p.redactor(o).String(o.Leg(p.Env.Get("GITHUB_JOB"))), openHistory(ctx, p, o)
	config := ledger.Config{
		Policy: o.Policy, Patterns: o.Patterns, Baseline: past.Baseline(leg), Costly: len(o.JUnitInput) > 0,
		Redactor: p.redactor(o), Workspace: p.workspace(), Log: j.log,
	}
	if o.Shard.Count > 0 {
		config.Split = shard.New(o.Shard, past.Durations(leg, past.event.Time))
	}
	j.ledger = ledger.New(config)
	if config.Costly && o.Policy.Gate.Enforced() {
		j.ledger.Warn("With junit-input each sample may run the whole suite, so the regression gate keeps to max-attempts, and catches less.")
	}

	started := time.Now()
	if err := j.execute(ctx); err != nil {
		j.ledger.Problem(result.Problem{Kind: result.Setup, Message: "could not run the command: " + err.Error()})
	}
	found := j.ledger.Finish()
	found.Started, found.Seconds = started.UTC().Truncate(time.Second), time.Since(started).Round(time.Millisecond).Seconds()
	found.Command, found.Directory = p.redactor(o).String(j.shown), p.relative(j.dir)
	found.ID, found.Leg = rand.Text(), leg
	requireTests(&found)
	warnOfSkippedSuites(&found)
	judgeRetryRate(&found, o.MaxRetryRate)
	adviseHostAction(&found, p.Env)
	past.compare(&found)
	past.record(ctx, found)
	found.Warnings = append(found.Warnings, past.warnings...)
	return publish(ctx, p, o, found, dashboard.Summary(past.recorded, leg))
}
