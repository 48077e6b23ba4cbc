package recording

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/org/llm-e2e-action/internal/retry"
)

// Past fullLimit bytes a recording keeps no more requests' bodies, which a replay needs only to show a difference.
// Past sizeLimit it keeps no more calls.
const (
	fullLimit = 64 << 20
	sizeLimit = 128 << 20
)

const (
	creator = "llm-e2e"
	// version is raised when an older release could not replay the file.
	version = 1
)

// A Writer collects entries in a temporary file, so that a long run's calls are not held in memory. It is safe for
// concurrent use.
type Writer struct {
	mu      sync.Mutex
	spool   *os.File
	size    int
	dropped int
	err     error
}

// NewWriter keeps its temporary file in dir.
func NewWriter(dir string) (*Writer, error) {
	spool, err := os.CreateTemp(dir, "calls-")
	return &Writer{spool: spool}, err
}

// Add never fails; [Writer.Finish] reports any trouble.
func (w *Writer) Add(entry Entry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.size > fullLimit {
		entry.Request.Body.Omit(fmt.Sprintf("the recording is past %d MiB", fullLimit>>20))
	}
	entry.Request.Query, entry.Timings.Wait = []Header{}, entry.Milliseconds
	line, err := json.Marshal(entry)
	if w.size+len(line) > sizeLimit {
		w.dropped++
		return
	}
	if err == nil {
		var written int
		written, err = fmt.Fprintf(w.spool, "%s\n%s", ","[:min(w.size, 1)], line)
		w.size += written
	}
	w.err = cmp.Or(w.err, err)
}

// Finish writes the whole file to out.
func (w *Writer) Finish(out io.Writer, setting Setting, tests []retry.Recorded) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.spool.Close()
	encoded, err := json.Marshal(setting)
	encodedTests, errTests := json.Marshal(tests)
	const head = `{"log": {"version": "1.2", "creator": {"name": %q, "version": "%d"}, "_setting": %s, "_tests": %s, "entries": [`
	_, errHead := fmt.Fprintf(out, head, creator, version, encoded, encodedTests)
	_, errEntries := io.Copy(out, io.NewSectionReader(w.spool, 0, int64(w.size)))
	_, errTail := io.WriteString(out, "\n]}}\n")
	return cmp.Or(w.err, err, errTests, errHead, errEntries, errTail)
}

// Warning says so if calls were left out, and is otherwise empty.
func (w *Writer) Warning() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.dropped == 0 {
		return ""
	}
	return fmt.Sprintf("calls.har reached its limit of %d MiB, so %d model calls are missing from it and cannot be replayed.",
		sizeLimit>>20, w.dropped)
}
