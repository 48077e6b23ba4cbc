// With-standin serves the simulated model for as long as a command runs, and exits as that command does.
// The model is then outside the tests' process, so llm-e2e can watch its calls:
//
//	with-standin ANSWERS_FILE llm-e2e run --model-calls record
package main

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"sync"

	"example.com/shop/standin"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: with-standin ANSWERS_FILE COMMAND...")
	}
	if _, err := standin.Start(os.Args[1], timesAsked()); err != nil {
		log.Fatalf("starting the stand-in model: %v", err)
	}
	// The terminal interrupts the command too, and the model must outlast it.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	command := exec.Command(os.Args[2], os.Args[3:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	var exit *exec.ExitError
	if err := command.Run(); errors.As(err, &exit) {
		os.Exit(exit.ExitCode())
	} else if err != nil {
		log.Fatal(err)
	}
}

// timesAsked stands in for LLM_E2E_ATTEMPT, which only a test's own process has. The two agree because each test of
// the example has a prompt of its own, and sends it once in an attempt.
func timesAsked() func(prompt string) string {
	var mu sync.Mutex
	asked := map[string]int{}
	return func(prompt string) string {
		mu.Lock()
		defer mu.Unlock()
		asked[prompt]++
		return strconv.Itoa(asked[prompt])
	}
}
