// Package estimate is the statistics behind the regression gate and adaptive
// attempts. docs/history.md gives the method and what it achieves in simulation.
package estimate

import (
	"fmt"
	"math"

	"github.com/org/llm-e2e-action/internal/result"
)

// MinRuns is how many runs of a test are needed to judge it. With fewer, the
// gate would spend attempts and catch next to nothing.
const MinRuns = 10

// A Record pools a test's past attempts. Passes over attempts is unbiased
// however the runs stopped retrying; the share of green runs is not. System
// errors say nothing of the model, and are left out.
type Record struct {
	Runs, Passes, Failures int
}

// Of is the record of one run.
func Of(attempts []result.Attempt) Record {
	record := Record{Runs: 1}
	for _, attempt := range attempts {
		switch attempt.Outcome {
		case result.OutcomePassed:
			record.Passes++
		case result.OutcomeFailed:
			record.Failures++
		}
	}
	return record
}

// Plus pools two records.
func (r Record) Plus(more Record) Record {
	return Record{r.Runs + more.Runs, r.Passes + more.Passes, r.Failures + more.Failures}
}

// Attempts is the number of attempts behind the record.
func (r Record) Attempts() int { return r.Passes + r.Failures }

// Rate is the usual pass rate, or 0 without attempts.
func (r Record) Rate() float64 { return float64(r.Passes) / float64(max(r.Attempts(), 1)) }

// Interval is the 95% Wilson interval around Rate.
func (r Record) Interval() (low, high float64) {
	const z = 1.96
	n, p := float64(r.Attempts()), r.Rate()
	if n == 0 {
		return 0, 1
	}
	centre, spread := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return max((centre-spread)/(1+z*z/n), 0), min((centre+spread)/(1+z*z/n), 1)
}

// Below this pass rate, twenty attempts cannot tell a test from one half as good.
const lowestJudgedRate = 0.25

// Judgeable reports whether the record can show that a test got worse.
func (r Record) Judgeable() bool { return r.Runs >= MinRuns && r.Rate() >= lowestJudgedRate }

// A belief is a beta distribution over a pass rate.
type belief struct{ passes, failures float64 }

func (r Record) belief() belief { return belief{float64(r.Passes) + 0.5, float64(r.Failures) + 0.5} }

// scaled is the belief in a rate that is factor times b's, held with the given weight.
func (b belief) scaled(factor, weight float64) belief {
	rate := factor * b.passes / (b.passes + b.failures)
	return belief{rate * weight, (1 - rate) * weight}
}

// logChance is the log probability of attempts, each predicted from b and those before it.
func (b belief) logChance(attempts []result.Attempt) (sum float64) {
	for _, attempt := range attempts {
		total := b.passes + b.failures
		switch attempt.Outcome {
		case result.OutcomePassed:
			sum += math.Log(b.passes / total)
			b.passes++
		case result.OutcomeFailed:
			sum += math.Log(b.failures / total)
			b.failures++
		}
	}
	return sum
}

// Evidence is a log likelihood ratio: above 0 the attempts look more like a
// drop than like the past. It stays valid whenever sampling stops, and so can
// be watched attempt by attempt.
type Evidence float64

func (r Record) evidence(attempts []result.Attempt, factor, weight float64) Evidence {
	usual := r.belief()
	return Evidence(usual.scaled(factor, weight).logChance(attempts) - usual.logChance(attempts))
}

// OfTestDrop weighs one test's attempts for a pass rate of half its usual one.
func (r Record) OfTestDrop(attempts []result.Attempt) Evidence {
	const heldFirmly = 1000
	return r.evidence(attempts, 0.5, heldFirmly)
}

// OfSuiteDrop is one test's share of the evidence that every test passes a
// sixth less often. The suite's evidence is the sum over its tests.
func (r Record) OfSuiteDrop(attempts []result.Attempt) Evidence {
	return r.evidence(attempts, 0.83, float64(r.Attempts()))
}

// The thresholds were tuned on the simulation in test/simulation, for under 3%
// false reds at about two attempts a test.
const (
	// TestCleared is the evidence at which a test that has failed needs no more samples.
	TestCleared Evidence = -0.6
	// TestSuspect is odds of twenty to one. From there failures no longer count as
	// usual, and a pass among the samples does not clear those of the retries.
	TestSuspect Evidence = 3
	// Between SuiteUnclear and SuiteCertain, tests that passed are sampled again.
	// A run without a failure never gets there.
	SuiteUnclear Evidence = 0
	SuiteCertain Evidence = 8
	// SuiteRegressed convicts a suite: odds of a hundred to one.
	SuiteRegressed Evidence = 4.6
)

// TestRegressed is the evidence that convicts one of so many tests: odds of ten
// to one for each of them. A small suite gets the bar of 40 tests, or a single
// failure would be enough.
func TestRegressed(tests int) Evidence { return Evidence(math.Log(10 * float64(max(tests, 40)))) }

// Contrast says in words how attempts differ from the record.
func (r Record) Contrast(attempts []result.Attempt) string {
	now := Of(attempts)
	return fmt.Sprintf("%d of %d attempts passed, against %d of %d in its history", now.Passes, now.Attempts(), r.Passes, r.Attempts())
}

// Regression is the reason for failing a test that has regressed.
func (r Record) Regression(attempts []result.Attempt) string {
	return "it has regressed: " + r.Contrast(attempts)
}

// falseRedTarget is the share of healthy runs that adaptive attempts let fail.
const falseRedTarget = 0.01

// AttemptsNeeded is the fewest attempts, from 2 to 10, that all fail rarely
// enough for a suite of so many tests to meet falseRedTarget.
func (r Record) AttemptsNeeded(tests int) int {
	const fewest, most = 2, 10
	b, allFail := r.belief(), 1.0
	for attempts := 1; attempts < most; attempts++ {
		allFail *= b.failures / (b.passes + b.failures)
		b.failures++
		if attempts >= fewest && allFail <= falseRedTarget/float64(max(tests, 1)) {
			return attempts
		}
	}
	return most
}
