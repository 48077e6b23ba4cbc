package gotest

import (
	"encoding/json"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/org/llm-e2e-action/internal/sys/files"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// binaries keeps each package's test binary until its retries are over. Most of a quick retry's time would go into
// linking the package again, which go skips if -o names a binary that is up to date.
type binaries struct {
	// dir is empty if nothing is kept.
	dir, ldflags string
	paths        []string
	// shared says that all packages fit in dir. go refuses that if two share a base name; each then gets a folder.
	shared bool
	// finished holds the names of the binaries that are no longer needed.
	finished sync.Map
}

type goSettings struct{ GOARCH, GOFLAGS, GOOS, GOTMPDIR, GOVERSION string }

func (r *run) goSettings() (settings goSettings) {
	output, _ := r.askGo("env", "-json", "GOARCH", "GOFLAGS", "GOOS", "GOTMPDIR", "GOVERSION")
	_ = json.Unmarshal(output, &settings)
	return settings
}

// With any of these flags go keeps the binary for the user, where the user expects it.
var keepsBinary = strings.Fields("o blockprofile cpuprofile memprofile mutexprofile")

func newBinaries(inv invocation, settings goSettings, paths []string) *binaries {
	b := &binaries{paths: paths}
	// Before Go 1.21, -o takes one package. On Windows go copies the binary, so a retry could find half of it. GOFLAGS
	// may come from `go env -w`, and our flags would replace those in it.
	if version.Compare(settings.GOVERSION, "go1.21") < 0 || runtime.GOOS == "windows" || len(paths) == 0 ||
		slices.ContainsFunc(keepsBinary, inv.on) || conflictingDefaults().MatchString(settings.GOFLAGS) {
		return b
	}
	// In go's own temporary folder a binary arrives by renaming, and so all at once.
	b.dir, _ = os.MkdirTemp(settings.GOTMPDIR, "llm-e2e-binaries-")
	// With -o, go would add the debug information that it otherwise leaves out, and take twice as long.
	b.ldflags = strings.TrimSpace(inv.get("ldflags") + " -s -w")
	names := map[string]bool{}
	for _, importPath := range paths {
		names[binaryName(importPath)] = true
	}
	b.shared = len(names) == len(paths)
	return b
}

var (
	conflictingDefaults = lazy.Compile(`ldflags|profile|-o=|-exec=`)
	majorVersion        = lazy.Compile(`/v(?:[2-9]|[1-9]\d+)$`)
)

func binaryName(importPath string) string {
	return path.Base(majorVersion().ReplaceAllString(importPath, "")) + ".test"
}

// args are the flags for a process that runs one package, or all of them if importPath is empty.
func (b *binaries) args(importPath string) []string {
	if b.dir == "" || importPath == "" && !b.shared {
		return nil
	}
	return []string{"-ldflags=" + b.ldflags, "-o=" + b.folder(importPath) + string(filepath.Separator)}
}

// holds reports whether a package that has run left its binary here. With a folder for each package, the first
// process of all packages leaves none.
func (b *binaries) holds(importPath string) bool {
	return b.shared || files.Exists(filepath.Join(b.folder(importPath), binaryName(importPath)))
}

func (b *binaries) folder(importPath string) string {
	if b.shared {
		return b.dir
	}
	return filepath.Join(b.dir, strconv.Itoa(slices.Index(b.paths, importPath)))
}

// remove frees the disk as a large module's packages finish. go moves a binary into place only after it has reported
// on the package, so the last one may be left for the next call.
func (b *binaries) remove(importPath string) {
	if b.dir == "" {
		return
	}
	b.finished.Store(binaryName(importPath), true)
	entries, _ := os.ReadDir(b.folder(importPath))
	for _, entry := range entries {
		if _, finished := b.finished.Load(entry.Name()); finished {
			_ = os.Remove(filepath.Join(b.folder(importPath), entry.Name()))
		}
	}
}

func (b *binaries) removeAll() { _ = os.RemoveAll(b.dir) }
