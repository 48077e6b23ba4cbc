// Package sharedtest finds third-party test material, which is kept in a
// folder named shared beside the checkout and never copied into it.
package sharedtest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the path of name in the shared folder. If it is absent the
// test is skipped, or fails where LLM_E2E_REQUIRE_SHARED is set.
func Path(t testing.TB, name string) string {
	t.Helper()
	_, file, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(file), "..", "..", "..", "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("LLM_E2E_REQUIRE_SHARED") != "" {
			t.Fatalf("third-party test material is required: %v", err)
		}
		t.Skipf("needs third-party test material in ../shared/%s", name)
	}
	return path
}
