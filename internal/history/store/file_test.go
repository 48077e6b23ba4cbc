package store_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/history/store"
)

const writerVariable = "STORE_TEST_WRITER"

// TestMain lets the test binary stand in for a run of the command.
func TestMain(m *testing.M) {
	if os.Getenv(writerVariable) == "" {
		os.Exit(m.Run())
	}
	if err := recordEachLine(store.File(os.Getenv(writerVariable))); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// recordEachLine records the ids on standard input, and prints each once it is safe.
func recordEachLine(f store.File) error {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		err := f.Update(context.Background(), func(old []byte) ([]byte, error) {
			data, err := adding(lines.Text())(bytes.TrimSpace(old))
			// Padding makes the write last long enough to collide, or to be killed.
			return append(data, bytes.Repeat([]byte(" "), 4<<20)...), err
		})
		if err != nil {
			return err
		}
		fmt.Println(lines.Text())
	}
	return nil
}

func startWriter(t *testing.T, f store.File, stdout io.Writer) (*exec.Cmd, io.WriteCloser) {
	t.Helper()
	child := exec.CommandContext(t.Context(), os.Args[0])
	child.Env, child.Stdout, child.Stderr = append(os.Environ(), writerVariable+"="+string(f)), stdout, os.Stderr
	stdin, err := child.StdinPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	return child, stdin
}

func TestEightProcessesLoseNoRunInAFile(t *testing.T) {
	f := store.File(filepath.Join(t.TempDir(), "new folder", file))
	var children [writers]*exec.Cmd
	var inputs [writers]io.WriteCloser
	for i := range writers {
		children[i], inputs[i] = startWriter(t, f, io.Discard)
	}
	var want []string
	for i, stdin := range inputs {
		ids := runsOf(fmt.Sprint(i))
		want = append(want, ids...)
		fmt.Fprintln(stdin, strings.Join(ids, "\n"))
		stdin.Close()
	}
	for _, child := range children {
		if err := child.Wait(); err != nil {
			t.Error(err)
		}
	}
	wantRecorded(t, f, want...)
}

func TestAKillDuringAWriteLosesNoRun(t *testing.T) {
	dir := t.TempDir()
	f := store.File(filepath.Join(dir, file))
	temporaries := func() []string {
		found, _ := filepath.Glob(filepath.Join(dir, "*.tmp"))
		return found
	}
	record(t, f, "first")
	safe := []string{"first"}
	// A kill counts only if it left the temporary file behind, and so came before the rename.
	for round, midWrite := 0, 0; midWrite < 3; round++ {
		if round == 50 {
			t.Fatalf("only %d of %d kills came during a write", midWrite, round)
		}
		seen := map[string]bool{}
		for _, stale := range temporaries() {
			seen[stale] = true
		}
		// The second write is the target, so that there is a fresh run to lose.
		target := len(seen) + 2
		var confirmed strings.Builder
		child, stdin := startWriter(t, f, &confirmed)
		fmt.Fprintln(stdin, strings.Join(runsOf(fmt.Sprint(round)), "\n"))
		stdin.Close()
		exited := make(chan error, 1)
		go func() { exited <- child.Wait() }()
		for len(seen) < target && len(exited) == 0 {
			for _, path := range temporaries() {
				seen[path] = true
			}
		}
		_ = child.Process.Kill()
		<-exited

		left := temporaries()
		if midWrite += len(left); len(left) > 1 {
			t.Fatalf("temporary files pile up: %q", left)
		}
		safe = append(safe, strings.Fields(confirmed.String())...)
		got := recorded(t, f)
		if i := slices.IndexFunc(safe, func(id string) bool { return !slices.Contains(got, id) }); i >= 0 {
			t.Fatalf("run %s was recorded, and is lost: %q", safe[i], got)
		}
	}
	want := append(recorded(t, f), "last")
	record(t, f, "last")
	wantRecorded(t, f, want...)
	if left := temporaries(); len(left) > 0 {
		t.Errorf("a complete write left %q", left)
	}
}

func TestAFailedChangeLeavesTheFolderAlone(t *testing.T) {
	dir := t.TempDir()
	names := []string{file, ".history.json.mine.tmp", ".history.json.old." + strings.Repeat("A", 26) + ".tmp"}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("{damaged"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	wantError(t, store.File(filepath.Join(dir, file)).Update(t.Context(), adding("a")), "damaged")
	for _, name := range names {
		if data, err := os.ReadFile(filepath.Join(dir, name)); string(data) != "{damaged" {
			t.Errorf("%s became %q, %v", name, data, err)
		}
	}
}
