package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/sys/process"
)

// A Shim is our own binary standing first on PATH under another program's name.
type Shim string

const shimPrefix = "llm-e2e-"

// folder is the last element of the shim's place on PATH, by which it is found again.
func (s Shim) folder() string { return shimPrefix + string(s) }

// Install puts the shim below dir. Without a program to stand in for it does
// nothing, so that a script which looks for one is not misled.
func (s Shim) Install(dir string, env process.Env) ([]Hook, error) {
	if path, _ := env.LookPath(string(s)); path == "" {
		return nil, nil
	}
	folder := filepath.Join(dir, s.folder())
	_, err := LinkSelf(folder, string(s))
	return []Hook{{Variable: "PATH", Value: folder, Separator: string(os.PathListSeparator)}}, err
}

// Dir is the shim's folder, which lasts as long as the run. It is empty if env does not have it on PATH.
func (s Shim) Dir(env process.Env) string {
	for _, dir := range filepath.SplitList(env.Get("PATH")) {
		if filepath.Base(dir) == s.folder() {
			return dir
		}
	}
	return ""
}

// Started reports whether a process named argv0 was started as the shim.
func (s Shim) Started(argv0 string) bool {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(argv0)), ".exe") == string(s)
}

// Real finds the program that the shim stands in for, and gives env without the shim.
func (s Shim) Real(env process.Env) (path string, bare process.Env, err error) {
	dirs := slices.DeleteFunc(filepath.SplitList(env.Get("PATH")), func(dir string) bool {
		return filepath.Base(dir) == s.folder()
	})
	bare = env.With("PATH", strings.Join(dirs, string(os.PathListSeparator)))
	path, err = bare.LookPath(string(s))
	return path, bare, err
}
