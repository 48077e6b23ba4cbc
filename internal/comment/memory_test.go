package comment

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/testutil"
)

func TestAFullMemoryFitsAndKeepsTheFailures(t *testing.T) {
	run := result.Run{Leg: "e2e"}
	for i := range 5000 {
		test := testutil.Test(fmt.Sprint(i), "P", 1)
		test.Earlier.Passes = mostAttempts
		if i >= 5000-mostTests {
			test.Status, test.Earlier.Failures = result.Failed, mostAttempts
		}
		run.Tests = append(run.Tests, test)
	}
	var memory Memory
	for i := range 3 * mostRuns {
		run.ID = fmt.Sprint(i)
		memory = memory.With("Tests", run)
	}
	read := parseMemory("<!-- marker -->\n" + memory.line() + "text")
	if diff := cmp.Diff(memory, read, cmp.AllowUnexported(rememberedRun{})); diff != "" || len(read.Runs) != mostRuns {
		t.Fatalf("%d runs came back:\n%s", len(read.Runs), diff)
	}
	last := run.Tests[len(run.Tests)-1].ID()
	if !read.Attempts("Tests", "e2e", last).Failed || read.Attempts("Tests", "other", last).Failed {
		t.Error("a failure was forgotten, or given to another leg")
	}
	if forged := parseMemory("<!-- marker -->\nThe model said:\n" + memory.line()); len(forged.Runs) > 0 {
		t.Error("quoted text was taken for the memory")
	}
}

func FuzzMemory(f *testing.F) {
	f.Add("\n" + Memory{}.With("", result.Run{Tests: []result.Test{testutil.Test("a", "FP", 1)}}).line())
	f.Fuzz(func(t *testing.T, body string) {
		memory := parseMemory(body)
		got := memory.Attempts("", "", result.TestID{Suite: "e2e", Name: "a"})
		if min(got.Passes, got.Failures) < 0 || len(memory.With("", result.Run{}).line()) > maxMemory {
			t.Errorf("got %+v, or too long a line", got)
		}
	})
}
