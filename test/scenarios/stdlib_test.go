package scenarios

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/org/llm-e2e-action/internal/github/fakegithub"
	"github.com/org/llm-e2e-action/internal/result"
)

// Suites that were not written for us must come out as go test alone has them.
func TestStandardLibraryKeepsItsResults(t *testing.T) {
	t.Parallel()
	suite := []string{"test", "-short", "strings", "net/url", "encoding/json"}
	alone, errAlone := exec.Command("go", append(suite, "-json", "-count=1")...).Output()
	want := map[string]result.Status{}
	statuses := map[string]result.Status{"pass": result.Passed, "skip": result.Skipped, "fail": result.Failed}
	for events := json.NewDecoder(bytes.NewReader(alone)); events.More(); {
		var e struct{ Action, Package, Test string }
		if err := events.Decode(&e); err != nil {
			t.Fatal(err)
		}
		if status, ended := statuses[e.Action]; ended && e.Test != "" {
			want[e.Package+" "+e.Test] = status
		}
	}

	dir := t.TempDir()
	cmd := exec.Command(filepath.Join(binaries, "llm-e2e"), append([]string{"run", "--comment=never", "--output-dir", dir, "--", "go"}, suite...)...)
	cmd.Env = append(os.Environ(), "GITHUB_API_URL="+fakegithub.Start(t).URL, "GITHUB_OUTPUT=", "GITHUB_STEP_SUMMARY=")
	if output, err := cmd.CombinedOutput(); (err == nil) != (errAlone == nil) {
		t.Fatalf("ended with %v, and go test alone with %v\n%s", err, errAlone, output)
	}
	var run result.Run
	data, _ := os.ReadFile(filepath.Join(dir, "result.json"))
	if err := json.Unmarshal(data, &run); err != nil {
		t.Fatal(err)
	}
	got := map[string]result.Status{}
	for _, test := range run.Tests {
		got[test.Suite+" "+test.Name] = test.Status
	}
	for name := range got {
		for i := strings.LastIndexByte(name, '/'); i > 0; i = strings.LastIndexByte(name[:i], '/') {
			if _, isTest := got[name[:i]]; !isTest {
				delete(want, name[:i])
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || len(got) < 500 {
		t.Errorf("%d leaf tests (-go test +llm-e2e):\n%s", len(got), diff)
	}
	t.Logf("%d leaf tests agree", len(got))
}
