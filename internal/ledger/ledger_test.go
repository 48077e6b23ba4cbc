package ledger_test

import (
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
	"github.com/org/llm-e2e-action/internal/testutil"
)

var id = result.TestID{Suite: "e2e", Name: "a"}

const secret = "hunter2-hunter2"

func open(log io.Writer, budget int) (*ledger.Ledger, *ledger.Session) {
	policy := retry.Policy{MaxAttempts: 3, MinPasses: 1, On: []result.Kind{result.Assertion}, Budget: budget}
	book := ledger.New(ledger.Config{Policy: policy, Log: log, Redactor: redact.New(nil, secret)})
	return book, book.Open("a framework")
}

func report(letter rune) ledger.AttemptReport {
	attempt := testutil.Attempts(string(letter))[0]
	facts := classify.Facts{Declared: []classify.Cause{{Kind: attempt.Kind}}}
	return ledger.AttemptReport{Test: id, Attempt: result.Attempt{Outcome: attempt.Outcome}, Facts: facts}
}

func TestStates(t *testing.T) {
	// Beside the attempts: ? announces the test, ( begins an attempt, - misses a round, = counts it as passed, and
	// * is a failure that asks for parallel attempts.
	for script, want := range map[string]string{
		"?":    "errored: not_run",
		"?(":   "errored: crash",
		"(P":   "passed: passed",
		"P(":   "errored: passed crash",
		"F":    "failed: assertion",
		"FP":   "flaky: assertion passed",
		"F--":  "failed: assertion",
		"F--P": "failed: assertion",
		"F-P":  "flaky: assertion passed",
		"F=":   "passed: passed",
		"SP":   "passed: passed",
		"FSP":  "failed: assertion skipped",
		"PF":   "passed: passed",
		"PE":   "passed: passed, and a problem",
		"*PF":  "flaky: assertion passed assertion",
		"*PE":  "errored: assertion passed server",
		"*PPE": "flaky: assertion passed passed, and a problem",
	} {
		book, session := open(io.Discard, retry.NoBudget)
		for i, step := range script {
			switch step {
			case '?':
				session.Expect([]result.TestID{id})
			case '(':
				session.Begin(id, "")
			case '-':
				session.Missed(id, i+1)
			case '=':
				session.CountAsPassed(id)
			case '*':
				parallel := report('F')
				parallel.Options.Parallel, parallel.CanOverlap = true, true
				session.Record(parallel)
			default:
				session.Record(report(step))
			}
		}
		passed := session.Close(0)
		run := book.Finish()
		got := string(run.Tests[0].Status) + ":"
		for _, attempt := range run.Tests[0].Attempts {
			got += " " + map[bool]string{true: string(attempt.Kind), false: string(attempt.Outcome)}[attempt.Broke()]
		}
		got += strings.Repeat(", and a problem", len(run.Problems))
		if got != want || passed != (run.Verdict() == result.Passed) {
			t.Errorf("%s: got %q, passed %t; want %q", script, got, passed, want)
		}
	}
}

func TestARunnerCannotNameTheKindItself(t *testing.T) {
	_, session := open(io.Discard, retry.NoBudget)
	reply := session.Record(ledger.AttemptReport{Test: id, Attempt: testutil.Attempts("F")[0]})
	if reply.Again || reply.Outcome != result.OutcomeErrored {
		t.Errorf("a failure without facts got %+v", reply)
	}
}

func TestADeathAfterAStopIsNoCrash(t *testing.T) {
	died := classify.Facts{Go: &classify.GoFailure{Died: true, LastLine: "signal: interrupt"}}
	panicked := classify.Facts{Go: &classify.GoFailure{Died: true, CrashReport: "panic: nil map"}}
	ended := classify.Facts{Declared: []classify.Cause{{Kind: result.Crash, Rule: "no_result"}}}
	for name, c := range map[string]struct {
		facts   classify.Facts
		stopped bool
		want    result.Kind
	}{
		"a test binary dies of the signal": {died, true, result.NotRun},
		"Playwright ends on the signal":    {ended, true, result.NotRun},
		"a panic names its own cause":      {panicked, true, result.Crash},
		"nothing stopped the run":          {died, false, result.Crash},
	} {
		book, session := open(io.Discard, retry.NoBudget)
		if c.stopped {
			book.Interrupt(result.Problem{Kind: result.NotRun, Message: "the run was cancelled"})
		}
		reply := session.Record(ledger.AttemptReport{Test: id, Facts: c.facts})
		test := book.Finish().Tests[0]
		if got := test.Attempts[0].Kind; got != c.want || test.Status != result.Errored || reply.Again {
			t.Errorf("%s: got %s of kind %s, again %t; want an error of kind %s", name, test.Status, got, reply.Again, c.want)
		}
	}
}

func TestAMissedRetryIsRefunded(t *testing.T) {
	_, session := open(io.Discard, 1)
	other := report('F')
	other.Test.Name = "b"
	session.Record(report('F'))
	session.Missed(id, 3)
	if !session.Record(other).Again || session.Record(other).Again {
		t.Error("want exactly one retry for the second test")
	}
}

func TestASessionThatIsNotClosedIsAProblem(t *testing.T) {
	book, session := open(io.Discard, retry.NoBudget)
	session.Record(report('P'))
	if run := book.Finish(); run.Verdict() != result.Errored {
		t.Errorf("got %+v", run)
	}
}

func TestAStalledLogHoldsUpNoOtherCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, log := io.Pipe()
		defer reader.Close()
		book, session := open(log, retry.NoBudget)
		go session.Record(report('F'))
		synctest.Wait()
		if passed := session.Close(0); passed || len(book.Finish().Tests) != 1 {
			t.Error("the attempt was not recorded")
		}
	})
}

// fill puts text in every plain string below v, whatever fields it has gained since this was written.
func fill(v reflect.Value, text string) {
	switch v.Kind() {
	case reflect.String:
		if v.Type().Name() == "string" {
			v.SetString(text)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), text)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), text)
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), text)
		}
	case reflect.Map, reflect.Interface, reflect.Array:
		panic("result.EachText does not look into a " + v.Kind().String())
	}
}

func TestEveryTextIsMaskedAndBounded(t *testing.T) {
	long := strings.Repeat(secret+" and so on ", 10_000)
	failure, problem := report('F'), result.Problem{}
	fill(reflect.ValueOf(&failure.Attempt).Elem(), long)
	fill(reflect.ValueOf(&problem).Elem(), long)
	// The watcher bounds the calls.
	failure.Attempt.Calls = nil
	failure.Attempt.File, failure.Declared[0].Message = secret, long
	var log, saved strings.Builder
	book, session := open(&log, retry.NoBudget)
	session.Record(failure)
	session.Problem(problem)
	session.Warn(long)
	if err := result.Encode(&saved, book.Finish()); err != nil || saved.Len() > 4*result.OutputLimit || strings.Contains(saved.String()+log.String(), "hunter2") {
		t.Errorf("error %v, or a secret, or too much in %d bytes", err, saved.Len())
	}
}
