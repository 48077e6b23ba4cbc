package gotest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

// coverage keeps the user's -coverprofile whole: each later process writes a
// part of its own, and the parts are added to the profile at the end.
type coverage struct {
	// profile is "" if the user asked for none.
	profile string
	scratch string

	mu    sync.Mutex
	parts []string
}

func newCoverage(inv invocation, dir string) (*coverage, error) {
	profile := inv.get("coverprofile")
	if profile == "" || profile == os.DevNull {
		return &coverage{}, nil
	}
	for _, base := range []string{inv.get("outputdir"), dir} {
		if !filepath.IsAbs(profile) {
			profile = filepath.Join(base, profile)
		}
	}
	// A shard's processes all write parts, which must not be added to an earlier run's profile.
	if info, err := os.Stat(profile); err == nil && info.Mode().IsRegular() {
		_ = os.Remove(profile)
	}
	scratch, err := os.MkdirTemp("", "llm-e2e-cover-")
	return &coverage{profile: profile, scratch: scratch}, err
}

// args sends one process's profile to a new part.
func (c *coverage) args() []string {
	if c.profile == "" {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	part := filepath.Join(c.scratch, strconv.Itoa(len(c.parts)))
	c.parts = append(c.parts, part)
	return []string{"-coverprofile=" + part}
}

// merge adds the parts to the profile, and removes them.
func (c *coverage) merge() error {
	if c.profile == "" {
		return nil
	}
	defer os.RemoveAll(c.scratch)
	if _, err := os.Stat(c.profile); err == nil && len(c.parts) == 0 {
		return nil
	}
	mode, counts := "mode: set\n", map[string]int{}
	var blocks []string
	for _, file := range append([]string{c.profile}, c.parts...) {
		data, err := os.ReadFile(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for line := range strings.Lines(string(data)) {
			space := strings.LastIndexByte(line, ' ')
			count, err := strconv.Atoi(strings.TrimSpace(line[space+1:]))
			switch {
			case strings.HasPrefix(line, "mode: "):
				mode = line
			case err != nil || space < 0:
				return fmt.Errorf("%s: %q is not a line of a coverage profile", file, line)
			default:
				if _, seen := counts[line[:space]]; !seen {
					blocks = append(blocks, line[:space])
				}
				counts[line[:space]] += count
			}
		}
	}
	merged := []byte(mode)
	for _, block := range blocks {
		if mode == "mode: set\n" {
			counts[block] = min(counts[block], 1)
		}
		merged = fmt.Appendf(merged, "%s %d\n", block, counts[block])
	}
	return os.WriteFile(c.profile, merged, 0o666)
}
