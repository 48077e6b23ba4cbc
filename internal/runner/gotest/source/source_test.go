package source_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/runner/gotest/source"
)

const suite = `package e2e
func ask(tb testing.TB) string {
	tb.Helper()
	tb.Logf("retrying after %v", err)
	tb.Fatalf("gave up: %v", err)
	tb.Logf("either way: %v", err)
	tb.Errorf("either way: %s", err)
}
func TestLevels(t *testing.T) {
	t.Log(err.Error()) // log
	t.Fatal(fmt.Errorf("x: %w", err)) // fatal
	slog.Error("down") // slog
	t.Errorf( // long
		"%v", err)
	if ok { t.Log("fine") } else { t.Error("wrong") } // both
	ask(t) // helper
	t.Log(ask(t)) // nested
	s.T().Error(err) // suite
}
func step(t *testing.T) { if !t.Run("a", f) { t.FailNow() } }
func TestResult(t *testing.T) { require.True(t, t.Run("a", f)) }
func TestFailed(t *testing.T) { t.Run("a", f); if t.Failed() { return } }
func TestHelper(t *testing.T) { step(t) }
func TestFree(t *testing.T) {
	t.Cleanup(func() { if t.Failed() { dump() } })
	defer func() { _ = t.Failed() }()
	_ = t.Run("a", f)
	t.Run("b", func(t *testing.T) { out, err := agent.Run(ctx, "hi"); TestFree(t) })
}
`

func load(t *testing.T) (*source.Package, string) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{"a_test.go": suite, "broken.go": "func {"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return source.Load(dir), dir
}

// level is that of an entry which a known failure follows.
func level(p *source.Package, e classify.Entry) classify.Level {
	entries := []classify.Entry{e, {Level: classify.LevelError}}
	p.Annotate(entries)
	return entries[0].Level
}

func TestLevel(t *testing.T) {
	p, dir := load(t)
	for _, c := range []struct {
		site, text string
		want       classify.Level
	}{
		{"log", "gave up: EOF", classify.LevelLog},
		{"fatal", "x: EOF", classify.LevelError},
		{"slog", "down", classify.LevelUnknown},
		{"long", "EOF", classify.LevelError},
		{"both", "fine", classify.LevelLog},
		{"both", "wrong", classify.LevelError},
		{"helper", "retrying after EOF", classify.LevelLog},
		{"helper", "gave up: EOF", classify.LevelError},
		{"helper", "either way: EOF", classify.LevelUnknown},
		{"helper", "EOF", classify.LevelUnknown},
		{"nested", "gave up: EOF", classify.LevelError},
		{"nested", "\n\tError Trace:\tx\n\tError:      \tShould be true", classify.LevelError},
		{"suite", "EOF", classify.LevelError},
	} {
		before, _, _ := strings.Cut(suite, "// "+c.site)
		for _, file := range []string{"a_test.go", filepath.Join(dir, "a_test.go")} {
			if got := level(p, classify.Entry{File: file, Line: 1 + strings.Count(before, "\n"), Text: c.text}); got != c.want {
				t.Errorf("%q at %s in %s: level %d, want %d", c.text, c.site, file, got, c.want)
			}
		}
	}
	elsewhere := classify.Entry{File: filepath.Join(t.TempDir(), "a_test.go"), Line: 10, Text: "EOF"}
	if level(p, elsewhere) != classify.LevelUnknown || level(source.Load(filepath.Join(dir, "absent")), elsewhere) != classify.LevelUnknown {
		t.Error("a file that was not read has a level")
	}
}

func TestGated(t *testing.T) {
	p, _ := load(t)
	for name, want := range map[string]bool{"TestResult": true, "TestFailed": true, "TestHelper": true, "TestFree": false, "TestAbsent": false} {
		if got := p.Gated(name); got != want {
			t.Errorf("Gated(%s) = %t", name, got)
		}
	}
}
