package gate

import (
	"fmt"
	"slices"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

func (g *Gate) weighSuite(tests []result.Test) result.SuiteEvidence {
	sum := result.SuiteEvidence{Enforced: g.Mode.Enforced(), Held: g.OnBase && g.history().suite != nil}
	for _, test := range tests {
		s := g.subject(test.ID(), test.Attempts)
		if !g.judges(s, test.MaxAttempts, test.Quarantined) {
			continue
		}
		share := result.SuiteEvidence{
			LogRatio: suiteEvidence(s.expected, s.pooled),
			Passes:   s.pooled.Passes, Attempts: s.pooled.Attempts(), Expected: s.expected.Rate() * float64(s.pooled.Attempts()),
		}
		if s.request == result.Unchanged {
			share.LogRatio, share.Unchanged = 0, share.LogRatio
		}
		add(&sum, share)
	}
	return sum
}

func add(sum *result.SuiteEvidence, more result.SuiteEvidence) {
	sum.LogRatio, sum.Unchanged = sum.LogRatio+more.LogRatio, sum.Unchanged+more.Unchanged
	sum.Enforced, sum.Held = sum.Enforced || more.Enforced, sum.Held || more.Held
	sum.Passes, sum.Attempts = sum.Passes+more.Passes, sum.Attempts+more.Attempts
	sum.Expected += more.Expected
}

// Pool judges a leg as a whole, from the evidence that each of its shards kept. It returns a run without tests, which
// holds the leg's baseline and what the shards could not find alone.
func Pool(shards []result.Run, mode Mode) (leg result.Run) {
	sum := result.SuiteEvidence{Enforced: mode.Enforced()}
	for _, shard := range shards {
		if shard.Baseline == nil {
			continue
		}
		if leg.Baseline == nil {
			// Each shard was compared with the whole of the leg's history.
			summary := *shard.Baseline
			summary.Shard, leg.Baseline = nil, &summary
		}
		leg.Baseline.SuiteRegressed = leg.Baseline.SuiteRegressed || shard.Baseline.SuiteRegressed
		if shard.Baseline.Shard != nil {
			add(&sum, *shard.Baseline.Shard)
		}
	}
	reported := slices.ContainsFunc(shards, func(shard result.Run) bool {
		return shard.Baseline != nil && shard.Baseline.SuiteRegressed && (len(shard.ClosedGates) > 0 || !sum.Enforced)
	})
	if leg.Baseline != nil && mode != Off && !reported {
		judgeSuite(&leg, sum)
	}
	return leg
}

func judgeSuite(run *result.Run, suite result.SuiteEvidence) {
	whole := suite.LogRatio + suite.Unchanged
	// One shard's share of the evidence is too little to say that a drop goes on.
	goesOn := suite.Held && whole > 0 && run.Shard.Count == 0
	if suite.LogRatio < suiteRegressed && whole < wholeSuiteRegressed && !goesOn {
		return
	}
	run.Baseline.SuiteRegressed = true
	share := func(passes float64) string { return text.Percent(passes / float64(max(suite.Attempts, 1))) }
	message := fmt.Sprintf("the suite passed %d of %d attempts (%s), with retries and extra runs, "+
		"where its history would give %s",
		suite.Passes, suite.Attempts, share(float64(suite.Passes)), share(suite.Expected))
	if suite.Enforced {
		run.ClosedGates = append(run.ClosedGates, result.ClosedGate{Name: "regression-gate", Message: message})
	} else {
		run.Warn("The suite seems to have got worse: " + message + ". With regression-gate: fail that would fail the run.")
	}
}
