//go:build release

package release

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

const (
	module   = "github.com/org/llm-e2e-action"
	platform = runtime.GOOS + "/" + runtime.GOARCH
	image    = "registry.example/org/llm-e2e-action@sha256:5d1e0c3b7a9d2e4c6b8a0f1e3d5c7b9a2d4f6e8c015d1e0c3b7a9d2e4c6b8a0f"
)

// A shell runs programs in a folder, outside any workflow and apart from the user's git settings.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func newShell(t *testing.T, dir string) shell {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc([]string{"GITHUB_", "RUNNER_", "LLM_", "STANDIN_"}, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	return shell{t, dir, env}.with("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_ALLOW_PROTOCOL=file",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
}

func (s shell) with(variables ...string) shell {
	s.env = slices.Concat(s.env, variables)
	return s
}

func (s shell) try(program string, args ...string) (string, error) {
	command := exec.CommandContext(s.t.Context(), program, args...)
	command.Dir, command.Env = s.dir, s.env
	output, err := command.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	output, err := s.try(program, args...)
	if err != nil {
		s.t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, output)
	}
	return output
}

// A repository is a clone with an origin, and a server for its releases' archives.
type repository struct {
	shell
	origin, archives, url string
	downloads             atomic.Int32
}

func newRepository(t *testing.T, dir string) *repository {
	t.Helper()
	r := &repository{shell: newShell(t, dir), origin: t.TempDir(), archives: t.TempDir()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		// GitHub redirects to its file store.
		if name, ok := strings.CutPrefix(request.URL.Path, "/download/"); ok {
			r.downloads.Add(1)
			http.Redirect(w, request, "/"+name, http.StatusFound)
			return
		}
		http.FileServer(http.Dir(r.archives)).ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	r.url = server.URL + "/download"
	r.run("git", "init", "--quiet", "--bare", "--initial-branch=main", r.origin)
	r.run("git", "init", "--quiet", "--initial-branch=main")
	r.run("git", "remote", "add", "origin", r.origin)
	r.run("git", "add", ".")
	r.run("git", "commit", "--quiet", "--message", "Start")
	r.run("git", "push", "--quiet", "origin", "main")
	return r
}

// smallRepository has the real scripts around a command that builds at once and only prints its version.
func smallRepository(t *testing.T) *repository {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"LICENSE", "action.yml", "host/get-binary", "scripts/release"} {
		write(t, filepath.Join(dir, name), read(t, filepath.Join("..", "..", name)))
	}
	write(t, filepath.Join(dir, "go.mod"), "module "+module+"\n\ngo 1.25\n")
	write(t, filepath.Join(dir, "internal/cli/cli.go"), "package cli\n\nvar version = \"unreleased\"\n\nfunc Main() { println(version) }\n")
	write(t, filepath.Join(dir, "cmd/llm-e2e/main.go"), "package main\n\nimport \""+module+"/internal/cli\"\n\nfunc main() { cli.Main() }\n")
	return newRepository(t, dir)
}

// release does what release.yml does, for this machine's platform and with a made-up image.
func (r *repository) release(version string) {
	r.t.Helper()
	r.run("scripts/release", "check", version)
	r.run("scripts/release", "archives", version, r.archives, platform)
	r.run("scripts/release", "tag", version, r.archives, image, r.url)
	r.run("git", "push", "--quiet", "origin", "refs/tags/"+version)
	r.run("scripts/release", "promote", version)
}

func (r *repository) archive(version string) string {
	return filepath.Join(r.archives, "llm-e2e_"+version+"_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz")
}

// fetch returns a folder with origin's files at ref, as the runner would unpack the action.
func (r *repository) fetch(ref string) string {
	r.t.Helper()
	dir := filepath.Join(r.t.TempDir(), "the action")
	r.run("git", "clone", "--quiet", "--branch", ref, "file://"+r.origin, dir)
	return dir
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("want %q in:\n%s", phrase, text)
		}
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
