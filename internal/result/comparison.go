package result

// A Diagnosis is what history makes of a test's failures. The manual calls it the history's finding.
type Diagnosis string

// KnownFlaky failures are in line with the test's past; a Regressed test fails far more often than it used to.
const (
	KnownFlaky   Diagnosis = "known_flaky"
	NewTest      Diagnosis = "new_test"
	Regressed    Diagnosis = "regressed"
	Inconclusive Diagnosis = "inconclusive"
)

// A Comparison sets one test against its history. Only a test that failed an assertion, or became much slower, has one.
type Comparison struct {
	// Diagnosis is empty if the test failed no assertion.
	Diagnosis Diagnosis `json:"finding,omitempty"`
	// Passes of Attempts in Runs is the test's usual pass rate.
	Passes   int `json:"passes"`
	Attempts int `json:"attempts"`
	Runs     int `json:"runs"`
	// MissingRuns is how many more runs the test needs before it can be judged.
	MissingRuns int `json:"missing_runs,omitempty"`
	// Slower compares Seconds, the time of one attempt now, with UsualSeconds.
	Slower       bool    `json:"slower,omitempty"`
	Seconds      float64 `json:"seconds,omitempty"`
	UsualSeconds float64 `json:"usual_seconds,omitempty"`
}

// A Baseline is the history that a run was compared with.
type Baseline struct {
	Branch string `json:"branch,omitempty"`
	// Runs were compared with, and MissingRuns more are needed before tests can be judged.
	Runs        int `json:"runs"`
	MissingRuns int `json:"missing_runs,omitempty"`
	// Retried of Executed tests, over all of those runs, is the usual retry rate.
	Retried  int `json:"retried"`
	Executed int `json:"executed"`
	// SuiteRegressed says that the tests as a whole pass less often than they used to.
	SuiteRegressed bool `json:"suite_regressed,omitempty"`
	// Shard is kept by a shard, so that the merge can add up what all shards say of the suite.
	Shard *SuiteEvidence `json:"shard,omitempty"`
}

// SuiteEvidence is what some tests say for a drop in the pass rate of their whole suite. It adds up across shards.
type SuiteEvidence struct {
	// LogRatio is the log likelihood ratio of a drop against no change.
	LogRatio float64 `json:"log_ratio"`
	// Passes of Attempts count the tests' first attempts, and the usual ones all attempts in their history.
	Passes        int `json:"passes"`
	Attempts      int `json:"attempts"`
	UsualPasses   int `json:"usual_passes"`
	UsualAttempts int `json:"usual_attempts"`
	// Enforced says that the user asked for a drop to fail the run.
	Enforced bool `json:"enforced,omitempty"`
}
