// Package checkout gives tests this repository as a user would get it.
package checkout

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Copy returns a temporary folder with the work tree's files, less those that git ignores.
func Copy(t *testing.T) string {
	t.Helper()
	root := strings.TrimSpace(git(t, "rev-parse", "--show-toplevel"))
	names := git(t, "-C", root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	dir := t.TempDir()
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		// git still lists a file that was deleted from the work tree.
		if err := copyFile(filepath.Join(root, name), filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Fatal(err)
		}
	}
	return dir
}

func git(t *testing.T, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "git", args...).Output()
	if err != nil {
		t.Fatalf("git %s: %v; this test needs a clone", strings.Join(args, " "), err)
	}
	return string(output)
}

func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.WriteFile(to, content, info.Mode().Perm())
}
