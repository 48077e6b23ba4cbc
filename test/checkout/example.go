package checkout

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Example returns the nth code block, from 1, in a language on a page of the manual.
func Example(t testing.TB, page, language string, nth int) string {
	t.Helper()
	_, self, _, _ := runtime.Caller(0)
	content, err := os.ReadFile(filepath.Join(filepath.Dir(self), "..", "..", page))
	if err != nil {
		t.Fatal(err)
	}
	blocks := strings.Split(string(content), "\n```"+language+"\n")
	if nth < 1 || nth >= len(blocks) {
		t.Fatalf("%s has no %s block number %d", page, language, nth)
	}
	block, _, _ := strings.Cut(blocks[nth], "\n```\n")
	return block
}
