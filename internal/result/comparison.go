package result

// A Finding is what history makes of a test's failures.
type Finding string

// KnownFlaky failures are in line with the test's past; a Regressed test fails far more often than it used to.
const (
	KnownFlaky   Finding = "known_flaky"
	NewTest      Finding = "new_test"
	Regressed    Finding = "regressed"
	Inconclusive Finding = "inconclusive"
)

// A Comparison sets one test against its history. Only a test that failed an
// assertion, or became much slower, has one.
type Comparison struct {
	// Finding is empty if the test failed no assertion.
	Finding Finding `json:"finding,omitempty"`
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
}
