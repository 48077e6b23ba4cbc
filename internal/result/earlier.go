package result

// An EarlierRun is a run of the same commit that came before this one, as when a failed job is run again.
type EarlierRun struct {
	Verdict   Status `json:"verdict"`
	Passed    int    `json:"passed"`
	Executed  int    `json:"executed"`
	Regressed int    `json:"regressed,omitempty"`
}

// EarlierAttempts are a test's attempts in all earlier runs of the same commit.
type EarlierAttempts struct {
	Passes   int `json:"passes"`
	Failures int `json:"failures"`
	// Failed says that the test failed the latest of those runs.
	Failed bool `json:"failed,omitempty"`
}
