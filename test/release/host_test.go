//go:build release

package release

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// A job is a runner's job that uses the host action.
type job struct {
	shell
	action, toolCache string
}

func newJob(t *testing.T, action string) job {
	j := job{action: action, toolCache: t.TempDir()}
	j.shell = newShell(t, t.TempDir()).with(
		"GITHUB_ACTION_PATH="+filepath.Join(action, "host"), "RUNNER_TEMP="+t.TempDir(), "RUNNER_TOOL_CACHE="+j.toolCache,
		"RUNNER_OS=Linux", "RUNNER_ARCH="+map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH])
	return j
}

// withoutGo leaves on PATH only the programs that the action may count on.
func (j job) withoutGo() job {
	bin := j.t.TempDir()
	for name := range strings.FieldsSeq("cksum curl cut grep gzip mkdir mktemp mv rm sed sha256sum tar") {
		path, err := exec.LookPath(name)
		if err == nil {
			err = os.Symlink(path, filepath.Join(bin, name))
		}
		if err != nil {
			j.t.Fatal(err)
		}
	}
	j.shell = j.with("PATH=" + bin)
	return j
}

// tryBinary runs the action's first step, and returns its output "path" and its log.
func (j job) tryBinary(variables ...string) (path, log string, err error) {
	outputs := filepath.Join(j.t.TempDir(), "outputs")
	write(j.t, outputs, "")
	log, err = j.with(variables...).with("GITHUB_OUTPUT="+outputs).try("bash", filepath.Join(j.action, "host", "get-binary"))
	return strings.TrimSpace(strings.TrimPrefix(read(j.t, outputs), "path=")), log, err
}

// wantBinary requires the first step to yield a binary of this version, and returns its log.
func (j job) wantBinary(version string, variables ...string) string {
	j.t.Helper()
	path, log, err := j.tryBinary(variables...)
	if err != nil {
		j.t.Fatalf("getting the binary: %v\n%s", err, log)
	}
	wantText(j.t, j.run(path, "--version"), version)
	return log
}

func TestHostDownloadsAReleaseOnceForEachJob(t *testing.T) {
	r := smallRepository(t)
	r.release("v1.2.3")
	r.release("v1.3.0")
	j := newJob(t, r.fetch("v1.2.3")).withoutGo()

	wantText(t, j.wantBinary("v1.2.3"), "checksum matches")
	j.wantBinary("v1.2.3")
	wantEqual(t, "downloads", r.downloads.Load(), 1)
	j.wantBinary("v1.3.0", "GITHUB_ACTION_PATH="+filepath.Join(r.fetch("v1"), "host"))
}

func TestHostBuildsWhenTheDownloadIsNoGood(t *testing.T) {
	r := smallRepository(t)
	r.release("v1.2.3")
	archive := r.archive("v1.2.3")
	buildsBecause := func(j job, cause string, variables ...string) {
		t.Helper()
		wantText(t, j.wantBinary("v1.2.3", variables...), "::warning title=llm-e2e::Building v1.2.3 from source, because ", cause)
	}
	buildsBecause(newJob(t, r.fetch("v1")), "no archive for linux_ARM", "RUNNER_ARCH=ARM")

	ran := filepath.Join(t.TempDir(), "ran")
	replaceArchive(t, archive, "llm-e2e", "echo >"+ran)
	buildsBecause(newJob(t, r.fetch("v1")), "not the pinned")
	if _, err := os.Stat(ran); err == nil {
		t.Error("a binary with the wrong checksum was run")
	}

	j := newJob(t, r.fetch("v1"))
	j.pin(r, replaceArchive(t, archive, "llm-e2e", "exit 126"))
	buildsBecause(j, "does not run on this machine")

	if err := os.Remove(archive); err != nil {
		t.Fatal(err)
	}
	buildsBecause(newJob(t, r.fetch("v1")), "could not download")
}

// Only the runner's variables are those of macOS and Windows. This is still Linux.
func TestHostPicksTheRunnersArchive(t *testing.T) {
	r := smallRepository(t)
	mac := replaceArchive(t, filepath.Join(r.archives, "llm-e2e_v1.2.3_darwin_arm64.tar.gz"), "llm-e2e", "echo for macOS")
	windows := replaceArchive(t, filepath.Join(r.archives, "llm-e2e_v1.2.3_windows_amd64.tar.gz"), "llm-e2e.exe", "echo for Windows")
	j := newJob(t, r.dir).withoutGo()
	j.pin(r, mac, windows)

	j.wantBinary("for macOS", "RUNNER_OS=macOS", "RUNNER_ARCH=ARM64")
	backslashed := strings.NewReplacer("/", `\`).Replace
	j.wantBinary("for Windows", "RUNNER_OS=Windows", "RUNNER_ARCH=X64",
		"GITHUB_ACTION_PATH="+backslashed(r.dir+"/host"), "RUNNER_TEMP="+backslashed(t.TempDir()))
}

func TestHostBuildIgnoresTheJobsGoSettings(t *testing.T) {
	j := newJob(t, smallRepository(t).dir)
	saved := filepath.Join(t.TempDir(), "go.env")
	write(t, saved, "GOOS=plan9\nGOFLAGS=-mod=vendor -race\n")
	log := j.wantBinary("unreleased", "GOENV="+saved, "GOFLAGS=-modfile=absent.mod", "GOOS=windows", "GOARCH=386",
		"GOWORK=/absent/go.work", "GOROOT=/absent", "GO111MODULE=off", "GOTOOLCHAIN=go1.21.0+path", "GOEXPERIMENT=absent")
	if strings.Contains(log, "::warning") {
		t.Errorf("a commit that is no release warned:\n%s", log)
	}
}

func TestHostFindsGoInTheToolCache(t *testing.T) {
	j := newJob(t, smallRepository(t).dir)
	goroot := j.run("go", "env", "GOROOT")
	j = j.withoutGo()
	write(t, filepath.Join(j.toolCache, "go/1.9.7/x64/bin/go"), "#!/bin/sh\necho go version go1.9.7 linux/amd64\n")

	path, log, err := j.tryBinary()
	if err == nil || path != "" {
		t.Errorf("without a usable Go, the step gave %q and the error %v", path, err)
	}
	wantText(t, log, "::error", "no Go 1.21 or later", "actions/setup-go")

	cached := filepath.Join(j.toolCache, "go", strings.TrimPrefix(runtime.Version(), "go"), "x64")
	if err := errors.Join(os.Mkdir(filepath.Dir(cached), 0o755), os.Symlink(goroot, cached)); err != nil {
		t.Fatal(err)
	}
	wantText(t, j.wantBinary("unreleased"), "building from source with "+cached)
}

func TestHostReportsAFailedBuild(t *testing.T) {
	j := newJob(t, smallRepository(t).dir)
	write(t, filepath.Join(j.action, "cmd/llm-e2e/main.go"), "package main\n\nfunc main() { absent() }\n")
	path, log, err := j.tryBinary()
	if err == nil || path != "" {
		t.Errorf("the step gave %q and the error %v", path, err)
	}
	wantText(t, log, "undefined: absent", "::error title=llm-e2e::llm-e2e could not be built")
}

// replaceArchive writes an archive whose binary is a shell script, and returns its path.
func replaceArchive(t *testing.T, archive, binary, script string) string {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, binary), "#!/bin/sh\n"+script+"\n")
	newShell(t, dir).run("tar", "-czf", archive, binary)
	return archive
}

// pin makes the job's action a release with these archives.
func (j job) pin(r *repository, archives ...string) {
	pins := "v1.2.3\n"
	for _, archive := range archives {
		pins += fmt.Sprintf("%x %s/%s\n", sha256.Sum256([]byte(read(j.t, archive))), r.url, filepath.Base(archive))
	}
	write(j.t, filepath.Join(j.action, "host", "release.txt"), pins)
}
