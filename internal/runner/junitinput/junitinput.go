// Package junitinput retries any framework that writes JUnit, by running the command again.
package junitinput

import (
	"context"
	"errors"

	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/process"
)

// A Command is the user's command and the reports that it writes.
type Command struct {
	// Glob is relative to Dir, which is absolute.
	Glob, Dir string
	Env       process.Env
	// Spawn runs the command once, and returns its exit status and the head and tail of its stderr.
	Spawn func(context.Context, process.Env) (int, string, error)
}

// Run files the command's tests in launch, and closes it.
func Run(ctx context.Context, launch *ledger.Launch, command Command) error {
	return errors.ErrUnsupported
}
