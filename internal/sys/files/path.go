package files

import (
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"
)

// Exists reports whether there is something other than a folder at path.
func Exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// Glob returns the files that pattern matches. A relative pattern is read from dir, whose own name is no pattern.
func Glob(dir, pattern string, options ...doublestar.GlobOption) ([]string, error) {
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(pattern)))
	if !filepath.IsAbs(base) {
		base = filepath.Join(dir, base)
	}
	matches, err := doublestar.Glob(os.DirFS(base), pattern, append(options, doublestar.WithFilesOnly())...)
	for i, match := range matches {
		matches[i] = filepath.Join(base, match)
	}
	return matches, err
}

// Relative writes path with forward slashes, and relative to root if it lies inside.
func Relative(root, path string) string {
	if inside, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(inside) {
		path = inside
	}
	return filepath.ToSlash(path)
}
