package gate

import (
	"math"

	"github.com/org/llm-e2e-action/internal/history"
)

// MinRuns in its history let a test be judged, and so do minAttempts, as from one run with min-samples. With less, the
// gate would catch next to nothing.
const MinRuns, minAttempts = 10, 20

// Below this pass rate, twenty attempts cannot tell a test from one half as good.
const lowestJudgedRate = 0.25

func missingRuns(usual history.Counts) int {
	if usual.Attempts() >= minAttempts {
		return 0
	}
	return max(MinRuns-usual.Runs, 0)
}

func judgeable(usual history.Counts) bool {
	return missingRuns(usual) == 0 && usual.Rate() >= lowestJudgedRate
}

// Evidence is a log likelihood ratio: above 0, the attempts look more like a drop than like the past. It stays valid
// whenever sampling stops, so it can be watched attempt by attempt. The thresholds were tuned on test/simulation, for
// under 3% false reds at about two attempts a test.
const (
	// At testCleared, a test that has failed needs no more samples. The others take its place if the request is known.
	testCleared, changedCleared, unchangedCleared = -0.6, -2.5, 0.5
	// testSuspect is odds of twenty to one.
	testSuspect = 3
	// From testLikelyDropped on the default branch, a pull request is not blamed for the test's failures.
	testLikelyDropped = 4.6
	// A drop on the default branch has ended once its latest runs are down at these.
	testRecovered, suiteRecovered = -5.5, -3
	// Between suiteUnclear and suiteCertain, tests that passed are sampled again.
	suiteUnclear, suiteCertain = 0, 8
	// suiteRegressed is odds of a hundred to one. With the tests whose requests are unchanged, it takes a thousand.
	suiteRegressed, wholeSuiteRegressed = 4.6, 6.9
)

// testRegressed is the evidence at which one of so many tests has regressed: odds of ten to one for each of them. A
// small suite gets the threshold of 40 tests, or a single failure would be enough.
func testRegressed(tests int) float64 { return math.Log(10 * float64(max(tests, 40))) }

// testEvidence weighs a test's attempts for a pass rate of half its usual one.
func testEvidence(usual, now history.Counts) float64 {
	const almostExactly = 1000
	return evidence(usual, now, 0.5, almostExactly)
}

// suiteEvidence is what a test adds to the evidence that every test passes a sixth less often.
func suiteEvidence(usual, now history.Counts) float64 {
	return evidence(usual, now, 0.83, float64(usual.Attempts()))
}

// evidence weighs now for a pass rate of factor times the usual one, known as well as if from weight attempts.
func evidence(usual, now history.Counts, factor, weight float64) float64 {
	past := passRate(usual)
	rate := factor * past.passes / (past.passes + past.failures)
	return beta{rate * weight, (1 - rate) * weight}.logChance(now) - past.logChance(now)
}

// A beta is a beta distribution over a pass rate.
type beta struct{ passes, failures float64 }

func passRate(counts history.Counts) beta {
	return beta{float64(counts.Passes) + 0.5, float64(counts.Failures) + 0.5}
}

// logChance is the log probability of one sequence of attempts with these counts. Their order makes no difference.
func (b beta) logChance(now history.Counts) float64 {
	return logRising(b.passes, now.Passes) + logRising(b.failures, now.Failures) - logRising(b.passes+b.failures, now.Attempts())
}

// logRising is the logarithm of x(x+1)…(x+n-1).
func logRising(x float64, n int) (sum float64) {
	const fasterByGamma = 8
	if n >= fasterByGamma {
		high, _ := math.Lgamma(x + float64(n))
		low, _ := math.Lgamma(x)
		return high - low
	}
	for i := range n {
		sum += math.Log(x + float64(i))
	}
	return sum
}

// attemptsNeeded is the fewest attempts, from 2 to 10, with which at most 1% of a healthy suite's runs fail.
func attemptsNeeded(usual history.Counts, tests int) int {
	const fewest, most, falseReds = 2, 10, 0.01
	attempts := fewest
	for attempts < most &&
		math.Exp(passRate(usual).logChance(history.Counts{Failures: attempts})) > falseReds/float64(max(tests, 1)) {
		attempts++
	}
	return attempts
}

// Interval is the 95% Wilson interval around a pass rate.
func Interval(counts history.Counts) (low, high float64) {
	const z = 1.96
	n, p := float64(counts.Attempts()), counts.Rate()
	if n == 0 {
		return 0, 1
	}
	centre, spread := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return max((centre-spread)/(1+z*z/n), 0), min((centre+spread)/(1+z*z/n), 1)
}
