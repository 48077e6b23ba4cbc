package gate

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
)

// A Quarantine keeps some tests' failed assertions from failing the run.
type Quarantine struct {
	Rules []history.Dated
	// Now tells which rules have ended.
	Now time.Time
}

func (q Quarantine) holds(name string) bool {
	return slices.ContainsFunc(q.Rules, func(rule history.Dated) bool {
		return !q.ended(rule) && result.Covers(rule.Pattern, name)
	})
}

func (q Quarantine) ended(rule history.Dated) bool {
	return !rule.End.IsZero() && !q.Now.Before(rule.End)
}

// A quarantined test is healthy again once it has passed healthyPasses of its last healthyAttempts.
const healthyPasses, healthyAttempts = 9, 10

// ApplyQuarantine marks the tests in quarantine, and gives those that failed the status skipped. It warns of the rules
// that are no longer needed.
func (g *Gate) ApplyQuarantine(run *result.Run) {
	warn := func(format string, args ...any) { run.Warn(fmt.Sprintf(format, args...)) }
	for i := range run.Tests {
		test := &run.Tests[i]
		if test.Quarantined = test.Quarantined || g.Quarantine.holds(test.Name); !test.Quarantined {
			continue
		}
		if test.Status == result.Failed && test.Failures() > 0 {
			test.Status = result.Skipped
		}
		// A run that was read from a file may be in the history already.
		if passes := g.latestPasses(*test); passes >= healthyPasses && test.Status == result.Passed && run.Baseline == nil {
			warn("%s is healthy again: it passed %d of its last %d attempts. Take it out of quarantine.",
				test.Name, passes, healthyAttempts)
		}
	}
	for _, rule := range g.Quarantine.Rules {
		switch pattern := rule.Pattern.String(); {
		case g.Quarantine.ended(rule):
			warn("The quarantine of %s ended on %s, so its failures count again. Remove that line, or give it a later day.",
				pattern, rule.Day())
		case slices.ContainsFunc(run.Tests, func(test result.Test) bool { return result.Covers(rule.Pattern, test.Name) }):
		case run.Shard.Count > 0:
			run.ForMerge.Unmatched = append(run.ForMerge.Unmatched, pattern)
		default:
			warn("%s", unmatchedQuarantine(pattern))
		}
	}
}

func unmatchedQuarantine(pattern string) string {
	return fmt.Sprintf("The quarantine pattern %s matches no test. Correct it, or remove it.", pattern)
}

// latestPasses counts the passes among a test's last attempts, in this run and then in the history. It is 0 if there
// are too few.
func (g *Gate) latestPasses(test result.Test) int {
	latest, known := history.Spell(test.Attempts).Assertions(), g.Baseline.Usual(test.ID())
	for i := len(g.Baseline.Runs) - 1; i >= 0 && len(latest) < healthyAttempts; i-- {
		latest = known.In(&g.Baseline.Runs[i]).Assertions() + latest
	}
	if len(latest) < healthyAttempts {
		return 0
	}
	return strings.Count(latest[len(latest)-healthyAttempts:], "P")
}

// ReviewAccepted warns of the patterns of accept that match no test in the history, or that reach into the future.
func (g *Gate) ReviewAccepted(accepted []history.Dated, now time.Time) (warnings []string) {
	// It may already be tomorrow where the user is.
	const leeway = 48 * time.Hour
	for _, rule := range accepted {
		matches := func(known history.Usual) bool { return result.Covers(rule.Pattern, known.ID.Name) }
		switch {
		case len(g.Baseline.Known) > 0 && !slices.ContainsFunc(g.Baseline.Known, matches):
			warnings = append(warnings, fmt.Sprintf("The accept pattern %s matches no test in the history.", rule.Pattern))
		case rule.End.Sub(now) > leeway:
			warnings = append(warnings, fmt.Sprintf("accept forgets the history of %s until %s, which is in the future. "+
				"The gate cannot judge those tests before then.", rule.Pattern, rule.Day()))
		}
	}
	return warnings
}
