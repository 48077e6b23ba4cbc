package dashboard

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
)

var pagesDir = flag.String("pages", "", "write the simulated pages to this folder, to look at them")

// simulate is a shop assistant's history. One test gets worse near the end,
// another is repaired, and a bad prompt is live for a while in the middle.
func simulate(runs, tests int) history.History {
	topics := []string{"Refund", "Shipping", "OrderStatus", "Summary", "Escalation", "Catalogue", "Warranty"}
	cases := []string{"cites_policy", "calls_the_tool", "stays_polite", "answers_in_french", "long_thread", "returns_json"}
	checks := []string{"contains_all", "tool_called", "judge", "language", "assertion", "json_schema"}
	random := rand.New(rand.NewPCG(6, 1))
	h, _ := history.Parse(nil)
	for n := range runs {
		run := result.Run{ID: fmt.Sprint(n), Leg: "e2e"}
		for i := range tests {
			rate, size := 0.995-0.3*float64(i%5/4)*float64(i%7+1)/7, 1+float64(i*37%23)/5
			switch left := runs - n; {
			case i == 0 && left <= 22:
				rate = 0.4
			case i == 9 && left > 24:
				rate = 0.5
			case i == 9:
				rate = 0.99
			case left > 100 && left < 120:
				rate -= 0.12
			}
			test := result.Test{Suite: "example.com/shop/e2e", Name: fmt.Sprintf("Test%s/%s", topics[i%7], cases[i%6])}
			if i >= 42 {
				test.Name += fmt.Sprint("_", i)
			}
			for len(test.Attempts) < 3 && test.PassedOn() == 0 {
				attempt := result.Attempt{Outcome: result.OutcomePassed, Seconds: size * (0.6 + random.Float64())}
				attempt.Tokens.Input = int((400 + 130*float64(i*11%17)) * (1 + float64(n)/600))
				if roll := random.Float64(); roll < 0.002 {
					attempt.Outcome, attempt.Kind = result.OutcomeErrored, result.RateLimit
				} else if roll > rate {
					attempt.Outcome, attempt.Kind = result.OutcomeFailed, result.Assertion
					attempt.Checks = []result.Check{{Name: checks[i%6], Required: true}}
				}
				if test.Attempts = append(test.Attempts, attempt); attempt.Outcome == result.OutcomeErrored {
					break
				}
			}
			run.Tests = append(run.Tests, test)
		}
		recorded := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC).Add(time.Duration(n) * 667 * time.Minute)
		h.Add(run, history.Origin{Recorded: recorded, Branch: "main", Commit: fmt.Sprintf("%016x", random.Uint64())})
	}
	return h
}

func keepPage(t *testing.T, name, page string) {
	if *pagesDir == "" {
		return
	}
	if err := os.WriteFile(filepath.Join(*pagesDir, name+".html"), []byte(page), 0o666); err != nil {
		t.Fatal(err)
	}
}
