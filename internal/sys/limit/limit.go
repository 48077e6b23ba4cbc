// Package limit refuses input that is too large, before it can exhaust the memory. docs/formats.md states the limits.
package limit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ErrTooLarge is wrapped by the error for input that is over a [MiB].
var ErrTooLarge = errors.New("it is larger than the limit")

// MiB is a limit on bytes, in mebibytes.
type MiB int

// Check returns an error if size is over the limit.
func (m MiB) Check(size int64) error {
	if size > int64(m)<<20 {
		return fmt.Errorf("%w of %d MiB", ErrTooLarge, m)
	}
	return nil
}

// Read returns all of r, which may be endless. A file that is too large is refused by its size, without being read.
func (m MiB) Read(r io.Reader) ([]byte, error) {
	var data bytes.Buffer
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			if err := m.Check(info.Size()); err != nil {
				return nil, err
			}
			data.Grow(int(info.Size()) + bytes.MinRead)
		}
	}
	size, err := data.ReadFrom(io.LimitReader(r, int64(m)<<20+1))
	if err == nil {
		err = m.Check(size)
	}
	if err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

// ReadFile is [MiB.Read] for the file at path.
func (m MiB) ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return m.Read(file)
}
