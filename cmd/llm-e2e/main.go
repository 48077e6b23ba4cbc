// Command llm-e2e runs an LLM application's e2e suite and retries only failed assertions.
package main

import (
	"os"

	"github.com/org/llm-e2e-action/internal/cli"
)

func main() {
	os.Exit(cli.Main(cli.Process{Args: os.Args, Env: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}
