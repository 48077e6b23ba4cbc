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
	Result    = "result.json"
	JUnit     = "junit.xml"
	summary   = "summary.md"
	Recording = "calls.har"
	ignore    = ".gitignore"
)

var reports = []string{Result, JUnit, summary}

// Prepare makes the folder, and checks that the reports can be written to it. Call it before the tests, so that a bad
// folder costs no model calls.
func Prepare(dir string) error {
	if err := create(dir); err != nil {
		return err
	}
	probe, err := os.CreateTemp(dir, ".probe-")
	if err != nil {
		return unusable(dir, errors.Unwrap(err))
	}
	_, _ = probe.Close(), os.Remove(probe.Name())
	for _, name := range reports {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.IsDir() {
			return unusable(dir, fmt.Errorf("%s is a folder", name))
		}
	}
	return nil
}

func unusable(dir string, cause error) error {
	return fmt.Errorf("output-dir: cannot write the reports to %q: %w. Any report in it is from an earlier run; "+
		"make it writable, or choose another folder", dir, cause)
}

// create makes the folder, and keeps the reports out of git.
func create(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("output-dir: %w", err)
	}
	// The folder may hold the user's files, so only ours are named, and their own list stays.
	path := filepath.Join(dir, ignore)
	if files.Exists(path) {
		return nil
	}
	if err := files.WriteBytes(path, []byte("/"+ignore+"\n/"+Recording+"\n/"+strings.Join(reports, "\n/")+"\n")); err != nil {
		return unusable(dir, err)
	}
	return nil
}

// Clear keeps an earlier run's reports from standing in for this one, if it is killed or cannot start.
func Clear(dir string) (err error) {
	for _, name := range reports {
		path := filepath.Join(dir, name)
		info, statErr := os.Lstat(path)
		if statErr != nil || info.IsDir() {
			continue
		}
		if removeErr := os.Remove(path); removeErr != nil {
			err = unusable(dir, removeErr)
			// A file in a read-only folder can often still be emptied.
			if info.Mode().IsRegular() {
				_ = os.Truncate(path, 0)
			}
		}
	}
	return err
}

// Write writes each report that it can.
func Write(dir string, run result.Run, format junit.Format, markdown string) error {
	return errors.Join(
		// The command may have cleaned the tree.
		create(dir),
		files.Write(filepath.Join(dir, Result), func(w io.Writer) error { return result.Encode(w, run) }),
		files.Write(filepath.Join(dir, JUnit), func(w io.Writer) error { return junit.Write(w, run, format) }),
		files.WriteBytes(filepath.Join(dir, summary), []byte(markdown)),
	)
}

// WriteRecording writes the recording of the run's model calls.
func WriteRecording(dir string, write func(io.Writer) error) error {
	return errors.Join(create(dir), files.Write(filepath.Join(dir, Recording), write))
}

// MayRepeat reports whether name is one that we write beside a [Result]. Other tools write a [JUnit] too.
func MayRepeat(name string) bool {
	return name == JUnit || name == summary || name == ignore || name == Recording
}
