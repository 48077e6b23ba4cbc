package files

import (
	"os"
	"path/filepath"
)

// Exists reports whether there is something other than a folder at path.
func Exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// Relative writes path with forward slashes, and relative to root if it lies inside.
func Relative(root, path string) string {
	if inside, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(inside) {
		path = inside
	}
	return filepath.ToSlash(path)
}
