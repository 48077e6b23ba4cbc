// Package outputdir keeps the folder that a run's reports are written to.
package outputdir

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/files"
)

// The names of the reports.
const (
	Result  = "result.json"
	JUnit   = "junit.xml"
	summary = "summary.md"
	ignore  = ".gitignore"
)

// Prepare makes the folder, and keeps the reports out of git. Call it before
// the tests, so that a bad folder costs no model calls.
func Prepare(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("output-dir: %w", err)
	}
	// The folder may hold the user's files, so only ours are named, and their own list stays.
	path := filepath.Join(dir, ignore)
	if files.Exists(path) {
		return nil
	}
	return files.WriteBytes(path, []byte("/"+strings.Join([]string{ignore, Result, JUnit, summary}, "\n/")+"\n"))
}

// Clear keeps an earlier run's reports from standing in for this one, if it is killed.
func Clear(dir string) {
	for _, name := range []string{Result, JUnit, summary} {
		_ = os.Remove(filepath.Join(dir, name))
	}
}

// Write writes each report that it can.
func Write(dir string, run result.Run, format junit.Format, markdown string) error {
	return errors.Join(
		// The command may have cleaned the tree.
		Prepare(dir),
		files.Write(filepath.Join(dir, Result), func(w io.Writer) error { return result.Encode(w, run) }),
		files.Write(filepath.Join(dir, JUnit), func(w io.Writer) error { return junit.Write(w, run, format) }),
		files.WriteBytes(filepath.Join(dir, summary), []byte(markdown)),
	)
}

// Repeats reports whether a file of this name adds nothing to the [Result] beside it.
func Repeats(name string) bool { return name == JUnit || name == summary || name == ignore }
