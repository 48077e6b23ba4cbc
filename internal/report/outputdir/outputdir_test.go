package outputdir

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAReadOnlyFolderIsRefusedAndKeepsNoVerdict(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("a folder's mode stops neither root nor Windows")
	}
	dir := t.TempDir()
	old := filepath.Join(dir, Result)
	if err := errors.Join(Prepare(dir), os.WriteFile(old, []byte("passed"), 0o666), os.Chmod(dir, 0o555)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Chmod(dir, 0o777) })
	if Prepare(dir) == nil || Clear(dir) == nil {
		t.Error("the folder was accepted")
	}
	if left, _ := os.ReadFile(old); len(left) > 0 {
		t.Errorf("the earlier report still says %q", left)
	}
}
