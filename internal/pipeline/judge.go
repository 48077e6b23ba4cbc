package pipeline

import (
	"time"

	"github.com/org/llm-e2e-action/internal/gate"
	"github.com/org/llm-e2e-action/internal/result"
)

// newGate returns the gate for one run of a leg, or for one of its shards.
func (p *Pipeline) newGate(leg string, shard result.Shard) *gate.Gate {
	o := p.options
	return &gate.Gate{
		Mode: o.Gate, Baseline: p.history.before.Baseline(leg, o.Accepted...), OnBase: p.onBase(),
		Costly: len(o.JUnitInput) > 0, Shards: shard.Count, MinSamples: o.MinSamples,
		Quarantine: gate.Quarantine{Rules: o.Quarantine, Now: time.Now()},
	}
}

// judge weighs one part of the results against the user's settings and the history.
func (p *Pipeline) judge(run *result.Run, g *gate.Gate) {
	g.ApplyQuarantine(run)
	gate.RequireTests(run)
	if p.history.store != nil {
		g.Compare(run)
		for _, warning := range g.ReviewAccepted(p.options.Accepted, time.Now()) {
			p.warnOfHistory("%s", warning)
		}
	}
}
