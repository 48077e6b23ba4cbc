package merge

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/gate"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/testutil"
)

// part is a run of one passing test, described as "leg", "leg 1/2" or "leg 1/2 plan".
func part(description string) Part {
	p := Part{Source: "file"}
	_, _ = fmt.Sscanf(description, "%s %d/%d %s", &p.Leg, &p.Shard.Index, &p.Shard.Count, &p.Shard.Plan)
	p.Tests = []result.Test{testutil.Test(description, "P", 1)}
	return p
}

func TestWhatIsMissingIsAProblem(t *testing.T) {
	for _, c := range []struct {
		parts   string
		minLegs int
		problem string
	}{
		{"a,b", 2, ""},
		{"a 2/2,a 1/2,b", 2, ""},
		{"a 1/2,a 2/2", 2, "1 leg missing"},
		{"a,a", 2, "1 leg missing"},
		{"a 1/2,a 2/2,a", 2, "1 leg missing"},
		{"a 1/2,a 2/2,a 2/2", 0, "2 results of shard 2/2"},
		{"a 1/3,a 3/3", 0, "1 shard missing (2/3)"},
		{"a 1/2,a 2/2,b 1/2", 0, "b: 1 shard missing (2/2)"},
		{"a 1/2,a 2/3", 0, "disagree on the number of shards"},
		{"a 1/2 x,a 2/2 y", 0, "split the suite differently"},
	} {
		var parts []Part
		for description := range strings.SplitSeq(c.parts, ",") {
			parts = append(parts, part(description))
		}
		run := Runs(parts, c.minLegs, gate.Warn)
		if got := fmt.Sprint(run.Problems); len(run.Tests) != len(parts) || !strings.Contains(got, c.problem) || (c.problem == "") != (got == "[]") {
			t.Errorf("%s: %d tests and the problems %s, want %q", c.parts, len(run.Tests), got, c.problem)
		}
	}
}

func TestAPassInOnePartClearsNoFailureInAnother(t *testing.T) {
	first, second := part("a 1/2"), part("a 2/2")
	second.Tests[0].Name, first.Tests[0].Status = first.Tests[0].Name, result.Failed
	run := Runs([]Part{second, first}, 0, gate.Warn)
	if run.Verdict() != result.Failed || run.Tests[0].Name == run.Tests[1].Name {
		t.Errorf("got %+v", run.Tests)
	}
}

func TestEvidenceIsPooledWithinALegAndNotAcrossLegs(t *testing.T) {
	for legs, want := range map[string]result.Status{"a 1/2,a 2/2": result.Failed, "a 1/1,b 1/1": result.Passed} {
		var parts []Part
		for description := range strings.SplitSeq(legs, ",") {
			p := part(description)
			p.Baseline = &result.Baseline{Runs: 30, Executed: 100, Shard: &result.SuiteEvidence{LogRatio: 3, Enforced: true}}
			parts = append(parts, p)
		}
		run := Runs(parts, 0, gate.Warn)
		if legCount := 1 + strings.Count(legs, "b"); run.Verdict() != want || run.Baseline.Executed != 100*legCount {
			t.Errorf("%s: %s with %+v", legs, run.Verdict(), run.Baseline)
		}
	}
}

func TestReadTakesEachRunOnceAndGoesOnAfterABadFile(t *testing.T) {
	t.Chdir(t.TempDir())
	const saved = `{"version": 1, "verdict": "passed", "id": "same", "tests": []}`
	for name, content := range map[string]string{
		"a/result.json": saved, "a/summary.md": "repeats it", "b/result.json": "\ufeff" + saved, "c/result.json": "{",
		"d/other.xml": `<testsuite><testcase name="t"/></testsuite>`,
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	parts, faults := Read([]string{"*/*", "absent/*.json"}, "leg", "out")
	if len(parts) != 2 || parts[0].Source != "a" || parts[1].Leg != "leg" || len(faults) != 2 {
		t.Errorf("got %+v and %v", parts, faults)
	}
}
