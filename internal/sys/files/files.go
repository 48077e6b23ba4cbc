// Package files holds what several packages do with files. Above all it writes
// them so that a reader sees all of one or none of it.
package files

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// Write replaces the file at path with what write produces. Until that is complete and on disk, the old content stays.
func Write(path string, write func(io.Writer) error) error {
	temporary := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	buffered := bufio.NewWriterSize(file, 64<<10)
	if err = errors.Join(write(buffered), buffered.Flush(), file.Sync(), file.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// WriteBytes is [Write] for content that is at hand.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

var temporaryName = lazy.Compile(`^\.(.+)\.[A-Z2-7]{26,}\.tmp$`)

// RemoveLeftovers deletes what each [Write] of path left behind when it was
// killed. The caller must know that no other is under way.
func RemoveLeftovers(path string) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if match := temporaryName().FindStringSubmatch(entry.Name()); match != nil && match[1] == name {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
