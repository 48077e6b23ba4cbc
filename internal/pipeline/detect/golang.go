package detect

import (
	"bufio"
	"go/build/constraint"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

func goCommand(dir string) (command, reason string) {
	switch {
	case !inGoModule(dir):
		return "", ""
	case wantsTag(dir, "e2e"):
		return "go test -tags=e2e ./...", "found go.mod, and tests with the build tag e2e"
	}
	return "go test ./...", "found go.mod"
}

// inGoModule also accepts a folder of Go tests below the module's root.
func inGoModule(dir string) bool {
	if exists(dir, "go.mod") {
		return true
	}
	if !anyGoTest(dir, func(string) bool { return true }) {
		return false
	}
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		if exists(parent, "go.mod") {
			return true
		}
	}
	return false
}

// anyGoTest looks at the test files that ./... reaches from dir.
func anyGoTest(dir string, is func(path string) bool) (found bool) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		full := filepath.Join(dir, path)
		switch {
		case err != nil:
			return fs.SkipDir
		case path == ".":
		case entry.IsDir() && (ignoredByGo(entry.Name()) || exists(full, "go.mod")):
			return fs.SkipDir
		case strings.HasSuffix(path, "_test.go") && is(full):
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func ignoredByGo(folder string) bool {
	return folder[0] == '.' || folder[0] == '_' || folder == "testdata" || folder == "vendor" || folder == "node_modules"
}

func wantsTag(dir, tag string) bool {
	return anyGoTest(dir, func(path string) bool {
		file, err := os.Open(path)
		if err != nil {
			return false
		}
		defer file.Close()
		for lines := bufio.NewScanner(file); lines.Scan() && !strings.HasPrefix(lines.Text(), "package "); {
			if expr, err := constraint.Parse(strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff"))); err == nil {
				return asksFor(expr, tag)
			}
		}
		return false
	})
}

// asksFor reports whether tag occurs in expr other than under a negation.
func asksFor(expr constraint.Expr, tag string) bool {
	switch expr := expr.(type) {
	case *constraint.TagExpr:
		return expr.Tag == tag
	case *constraint.AndExpr:
		return asksFor(expr.X, tag) || asksFor(expr.Y, tag)
	case *constraint.OrExpr:
		return asksFor(expr.X, tag) || asksFor(expr.Y, tag)
	}
	return false
}
