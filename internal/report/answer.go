package report

import (
	"slices"

	"github.com/org/llm-e2e-action/internal/result"
)

// A blame is what a red run says of the change that it tested. Where its failures disagree, the later blame holds.
type blame int

const (
	blameLuck    blame = iota // tests that are known to be unsteady
	blameBase                 // the default branch fails too
	blameOutage               // a service failed
	blameAccount              // a key or a bill
	blameUnknown
	blameChange
)

func blameOfKind(kind result.Kind) blame {
	switch {
	case kind == result.Build:
		return blameChange
	case kind == result.Auth, kind == result.Quota:
		return blameAccount
	// A test that times out may be hanging in the new code.
	case kind.Transient() && kind != result.Timeout:
		return blameOutage
	}
	return blameUnknown
}

func blameOfTest(test result.Test) blame {
	if test.Status != result.Failed {
		return blameOfKind(cause(test).Kind)
	}
	return blameOfHistory(test)
}

func blameOfHistory(test result.Test) blame {
	switch {
	case test.Found(result.Regressed), test.Found(result.NewTest):
		return blameChange
	case test.Found(result.AlsoOnBase):
		return blameBase
	case test.Found(result.KnownFlaky) && len(changedParts(test)) == 0:
		return blameLuck
	}
	return blameUnknown
}

func (v view) blame() blame {
	var all []blame
	// Tests that were cut off say nothing of their own.
	for _, test := range testsOf(v.having(gotWorse, failed, unparsed, broke)) {
		all = append(all, blameOfTest(test))
	}
	for _, problem := range v.Problems {
		all = append(all, blameOfKind(problem.Kind))
	}
	for _, gate := range v.ClosedGates {
		if all = append(all, blameUnknown); gate.Name == "regression-gate" {
			all = append(all, blameChange)
		}
	}
	if all == nil {
		return blameUnknown
	}
	return slices.Max(all)
}

// answer tells a reviewer whether to merge, and whether the change is the cause. It is empty for a clean run.
func (v view) answer() string {
	base := v.baseBranch(asCode(60))
	if v.passedWithDoubt() {
		return v.doubtfulAnswer(base)
	}
	if v.Verdict() == result.Passed {
		return v.greenAnswer(base)
	}
	const elsewhere = "**Do not merge yet, though this change is probably not the cause.** "
	switch v.blame() {
	case blameChange:
		return "**Do not merge yet: this change is the likely cause.**"
	case blameAccount:
		return elsewhere + "A key or its account was refused. Fix that, and run the job again."
	case blameOutage:
		return elsewhere + "A service failed. Run the job again once it is back."
	case blameBase:
		return elsewhere + "What fails here fails on " + base + " too. Fix it there, or list it in the input `quarantine`."
	case blameLuck:
		return elsewhere + "It looks like bad luck. Run the job again."
	}
	const unclear = "**Do not merge yet.** It is not clear whether this change is the cause"
	switch {
	case len(v.having(failed)) == 0:
	case v.Baseline == nil:
		return unclear + ", as there are no results of the default branch to compare with."
	case v.Baseline.MissingRuns > 0:
		return unclear + ", as there are too few results of " + base + " to compare with."
	}
	return unclear + "."
}

// passedWithDoubt reports whether the run is green, but a reviewer should look before merging.
func (v view) passedWithDoubt() bool {
	return v.Verdict() == result.Passed && (len(v.caveats()) > 0 || v.Baseline != nil && v.Baseline.SuiteRegressed)
}

func (v view) doubtfulAnswer(base string) string {
	const look = "**This check passed, but look before you merge.**"
	switch {
	case len(v.having(passedButWorse)) > 0:
		return look + " This change is the likely cause of a drop."
	case v.Baseline != nil && v.Baseline.SuiteRegressed:
		return look + " The suite as a whole passes less often than on " + base + "."
	case slices.ContainsFunc(v.caveats(), func(f finding) bool { return f.fate == skipped || f.fate == missing }):
		return look + " Hold off until you know why tests did not run: this change may or may not be the cause."
	}
	return look
}

func (v view) greenAnswer(base string) string {
	retried := testsOf(v.having(flaky))
	switch {
	case len(v.having(inQuarantine)) > 0:
		return "**Fine to merge.** A test in quarantine was already known to fail, and does not count."
	case len(retried) == 0:
		return ""
	case !slices.ContainsFunc(retried, func(test result.Test) bool { return blameOfHistory(test) > blameBase }):
		return "**Fine to merge.** The tests that needed a retry are unsteady on " + base + " too."
	}
	return "**Fine to merge.** A model's answers vary, and each test that failed passed on a retry."
}

// caveats are the findings that change no verdict, but that a reviewer must see.
func (v view) caveats() []finding {
	return slices.DeleteFunc(v.having(passedButWorse, missing, skipped, newAndUnsteady), func(f finding) bool {
		return f.fate == skipped && !v.manySkipped() && !slices.ContainsFunc(f.tests, usuallyRuns)
	})
}

// manySkipped is true from a quarter of the tests. Most suites always skip a few.
func (v view) manySkipped() bool {
	return 4*(v.totals.Skipped-v.totals.FailedInQuarantine) >= max(v.totals.Tests, 5)
}

func usuallyRuns(test result.Test) bool { return test.History != nil && test.History.UsuallyRuns }
