package source

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
)

// Level says whether e was logged or raised as a failure. It goes by the call
// on the entry's line or, where a helper hid that, by the entry's wording.
func (p *Package) Level(e classify.Entry) classify.Level {
	var fitting []call
	for _, c := range p.calls[p.fileName(e.File)] {
		if c.line == e.Line && c.couldPrint(e.Text) {
			fitting = append(fitting, c)
		}
	}
	if slices.ContainsFunc(fitting, call.distinctive) {
		return sharedLevel(fitting)
	}
	// In t.Log(ask(t)), a failure inside the helper has the line of the Log call.
	if e.IsFailure() {
		return classify.LevelError
	}
	if len(fitting) > 0 && !slices.ContainsFunc(fitting, func(c call) bool { return c.callsHelper }) {
		return sharedLevel(fitting)
	}
	return sharedLevel(append(fitting, p.worded(e.Text)...))
}

// worded returns the calls, in any file, whose own words are in text.
func (p *Package) worded(text string) []call {
	var found []call
	for _, calls := range p.calls {
		for _, c := range calls {
			if c.distinctive() && c.couldPrint(text) {
				found = append(found, c)
			}
		}
	}
	return found
}

// fileName is the base name of file, or empty for a file of another directory.
func (p *Package) fileName(file string) string {
	dir, name := path.Split(strings.ReplaceAll(file, `\`, "/"))
	if !filepath.IsAbs(file) {
		return name
	}
	theirs, err := os.Stat(dir)
	if err != nil {
		return name
	}
	if ours, err := os.Stat(p.dir); err == nil && !os.SameFile(ours, theirs) {
		return ""
	}
	return name
}

func sharedLevel(calls []call) classify.Level {
	level := classify.LevelUnknown
	for i, c := range calls {
		if i > 0 && c.level != level {
			return classify.LevelUnknown
		}
		level = c.level
	}
	return level
}
