// Command action is the GitHub action: llm-e2e, with its settings from the INPUT_* variables.
package main

import (
	"os"

	"github.com/org/llm-e2e-action/internal/cli"
)

func main() {
	os.Exit(cli.Action(cli.Process{Args: os.Args, Env: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}
