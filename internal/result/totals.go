package result

// Totals are the counts behind the outputs and every report's headline.
type Totals struct {
	Tests int
	// Passed includes Flaky.
	Passed, Flaky, Failed, Errored, Skipped int
	// Quarantined counts the tests in quarantine, whatever their status. FailedInQuarantine are among the Skipped.
	Quarantined, FailedInQuarantine int
	// Attempts leaves out tests that were skipped.
	Attempts int
	// Retried counts tests that ran again after failing; Retries and RetrySeconds are what that cost.
	Retried, Retries int
	RetrySeconds     float64
	// Samples counts the attempts that the regression gate asked for.
	Samples int
	// Tokens and Requests add up every attempt. RetryTokens is the part that retries read and wrote.
	// For a run that watched its calls, [Run.Usage] has the tokens: it knows of the calls that no test owns.
	Tokens      Tokens
	Requests    Requests
	RetryTokens int
	// FirstAttemptPasses counts tests whose first attempt passed, whatever came after.
	FirstAttemptPasses int
	// PassedOn[i] counts the passing tests whose first pass was attempt i+1.
	PassedOn []int
}

// Count adds up tests.
func Count(tests []Test) Totals {
	var totals Totals
	for _, test := range tests {
		totals.Add(test)
	}
	return totals
}

// Add counts one more test.
func (t *Totals) Add(test Test) {
	t.Tests++
	for _, attempt := range test.Attempts {
		t.Tokens, t.Requests = t.Tokens.Add(attempt.Tokens), t.Requests.Add(attempt.Requests)
	}
	if test.Quarantined {
		t.Quarantined++
	}
	switch test.Status {
	case Skipped:
		if t.Skipped++; test.FailedInQuarantine() {
			t.FailedInQuarantine++
		}
		return
	case Passed:
		t.Passed++
	case Flaky:
		t.Passed++
		t.Flaky++
	case Failed:
		t.Failed++
	default:
		t.Errored++
	}
	t.Attempts += len(test.Attempts)
	t.Samples += test.Samples()
	if retries := test.Retries(); len(retries) > 0 {
		t.Retried++
		t.Retries += len(retries)
		for _, retry := range retries {
			t.RetrySeconds, t.RetryTokens = t.RetrySeconds+retry.Seconds, t.RetryTokens+retry.Tokens.Total()
		}
	}
	on := test.PassedOn()
	if on == 1 {
		t.FirstAttemptPasses++
	}
	if on > 0 && !test.Status.Red() {
		for len(t.PassedOn) < on {
			t.PassedOn = append(t.PassedOn, 0)
		}
		t.PassedOn[on-1]++
	}
}

// Executed counts the tests that were not skipped. Rates are fractions of it.
func (t Totals) Executed() int { return t.Tests - t.Skipped }

// NoneRan reports whether no test ran at all, not even in quarantine.
func (t Totals) NoneRan() bool { return t.Executed()+t.FailedInQuarantine == 0 }

// RetryRate is the share of tests that ran again after failing.
func (t Totals) RetryRate() float64 { return t.share(t.Retried) }

// FirstAttemptPassRate is the share of tests whose first attempt passed.
func (t Totals) FirstAttemptPassRate() float64 { return t.share(t.FirstAttemptPasses) }

func (t Totals) share(n int) float64 {
	if t.Executed() == 0 {
		return 0
	}
	return float64(n) / float64(t.Executed())
}
