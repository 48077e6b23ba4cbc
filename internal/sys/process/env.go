// Package process starts the user's command and ends it, with all that it started.
package process

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Env is an environment, as "NAME=value" strings. Its methods return copies.
type Env []string

func sameName(variable, name string) bool {
	key, _, _ := strings.Cut(variable, "=")
	return key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name)
}

// Get returns the value of name, or "".
func (e Env) Get(name string) string {
	for _, variable := range slices.Backward(e) {
		if sameName(variable, name) {
			_, value, _ := strings.Cut(variable, "=")
			return value
		}
	}
	return ""
}

// Without removes names.
func (e Env) Without(names ...string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(variable string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return sameName(variable, name) })
	})
}

// With sets name.
func (e Env) With(name, value string) Env { return append(e.Without(name), name+"="+value) }

// WithAll sets each of the variables.
func (e Env) WithAll(variables map[string]string) Env {
	for name, value := range variables {
		e = e.With(name, value)
	}
	return e
}

// Prepend puts value at the front of the list in name.
func (e Env) Prepend(name, value, separator string) Env {
	if rest := e.Get(name); rest != "" {
		value += separator + rest
	}
	return e.With(name, value)
}

// NodeRequire is the entry of NODE_OPTIONS that preloads a script. That list knows double quotes, and backslashes in them.
func NodeRequire(script string) string {
	return `--require "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(script) + `"`
}

// LookPath is [exec.LookPath] on e's PATH rather than our own.
func (e Env) LookPath(program string) (string, error) {
	if strings.ContainsAny(program, "/"+string(os.PathSeparator)) {
		return program, nil
	}
	for _, dir := range filepath.SplitList(e.Get("PATH")) {
		if dir, err := filepath.Abs(dir); err == nil {
			if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("%q: %w", program, exec.ErrNotFound)
}
