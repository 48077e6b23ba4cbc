// Package store keeps a history's bytes in a file or on a branch. Concurrent writers lose no updates.
package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/sys/files"
)

// A Store is one place that holds a history. String names it for the user.
type Store interface {
	fmt.Stringer
	// Load returns an error that is [fs.ErrNotExist] if nothing is stored yet.
	Load(ctx context.Context) ([]byte, error)
	// Update stores change(old), where old is nil if nothing is stored yet. If change fails, nothing is written.
	// change may be called several times, even on its own result, so it must be idempotent.
	Update(ctx context.Context, change func(old []byte) ([]byte, error)) error
}

// File is a [Store] at a path.
type File string

func (f File) String() string { return string(f) }

// Load implements [Store].
func (f File) Load(context.Context) ([]byte, error) { return history.MaxSize.ReadFile(string(f)) }

// Update implements [Store]. The system frees the lock if its holder is killed.
func (f File) Update(ctx context.Context, change func(old []byte) ([]byte, error)) error {
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o777); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	lock := flock.New(string(f)+".lock", flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	files.RemoveLeftovers(string(f))
	old, err := f.Load(ctx)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err := change(old)
	if err != nil {
		return err
	}
	return files.WriteBytes(string(f), data)
}
