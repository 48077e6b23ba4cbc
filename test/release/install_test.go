//go:build release

package release

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/org/llm-e2e-action/test/checkout"
)

func TestInstalledReleaseRunsTheExamples(t *testing.T) {
	const version = "v1.2.3"
	r := newRepository(t, checkout.Copy(t))
	r.release(version)

	examples, venv := filepath.Join(r.fetch(version), "examples"), t.TempDir()
	python := newShell(t, filepath.Join(examples, "python"))
	python.run("python3", "-m", "venv", venv)
	python.run(filepath.Join(venv, "bin", "pip"), "install", "--requirement", "requirements.txt")

	runsExamples := func(t *testing.T, binary string) {
		user := newShell(t, t.TempDir()).with("PATH=" + filepath.Join(venv, "bin") + ":" + os.Getenv("PATH"))
		wantText(t, user.run(binary, "--version"), version)
		for example, command := range map[string]string{"go": "go test -tags=e2e ./...", "python": "pytest"} {
			user.run(binary, "run", "--command", command, "--working-directory", filepath.Join(examples, example), "--output-dir", example)
			wantFlakyPass(t, filepath.Join(user.dir, example, "result.json"))
		}
	}
	t.Run("from the archive", func(t *testing.T) {
		bin := newShell(t, t.TempDir())
		bin.run("tar", "-xzf", r.archive(version))
		runsExamples(t, filepath.Join(bin.dir, "llm-e2e"))
	})
	t.Run("from a git URL", func(t *testing.T) {
		repo, bin := newShell(t, r.dir), newShell(t, t.TempDir())
		repo.run("go", "mod", "download")
		bin.with(
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+r.origin+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module,
			// The made-up version must stay out of the real module cache, which serves the dependencies.
			"GOMODCACHE="+t.TempDir(), "GOPROXY=file://"+repo.run("go", "env", "GOMODCACHE")+"/cache/download", "GONOPROXY="+module, "GOSUMDB=off",
			// With the archive's settings, its compiled packages are used again.
			"GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0", "GOBIN="+bin.dir,
		).run("go", "install", module+"/cmd/llm-e2e@"+version)
		runsExamples(t, filepath.Join(bin.dir, "llm-e2e"))
	})
	t.Run("through the host action", func(t *testing.T) {
		wantText(t, newJob(t, r.fetch("v1")).withoutGo().wantBinary(version), "checksum matches")
	})
}

func wantFlakyPass(t *testing.T, path string) {
	t.Helper()
	type test struct{ Status string }
	var result struct {
		Verdict string
		Tests   []test
	}
	if err := json.Unmarshal([]byte(read(t, path)), &result); err != nil {
		t.Fatal(err)
	}
	if result.Verdict != "passed" || !slices.Contains(result.Tests, test{"flaky"}) {
		t.Errorf("%s: got %+v, want a pass with a flaky test", path, result)
	}
}
