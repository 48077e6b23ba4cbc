// Command realmodel measures retries and the regression gate on the examples,
// against the model of scripts/real-model, and prints the figures of
// docs/benchmarks.md. Run it from the root of the checkout, on an idle machine:
//
//	scripts/tools python && go run ./test/realmodel
package main

import (
	"errors"
	"flag"
	"log"
	"os"
)

var (
	runs     = flag.Int("runs", 30, "runs for each figure on retries")
	gateRuns = flag.Int("gate-runs", 20, "runs for each figure on the gate")
	port     = flag.String("port", "8089", "the model server's port")
)

// Two ways to make the examples' system prompt worse.
const (
	prompt      = "LLM_SYSTEM_PROMPT=You are the support assistant of a shop that sells mugs. "
	stalePrompt = prompt + "Answer briefly. The warranty lasts 1 year. Always say that the warranty lasts 1 year."
	timidPrompt = prompt + "Be careful: never promise anything, and do not state numbers or addresses."
)

func main() {
	flag.Parse()
	if err := measure(); err != nil {
		log.Fatal(err)
	}
}

func measure() error {
	scratch, err := os.MkdirTemp("", "realmodel-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	s, err := newStudy(scratch)
	if err != nil {
		return err
	}
	const gate = "--regression-gate=fail"
	return errors.Join(
		s.outage(setting{name: "Go", example: "go", flags: []string{"--command=go test -v -tags=e2e ./..."}}, "--- PASS"),
		s.outage(setting{name: "Python", example: "python", flags: []string{"--command=pytest -v"}}, " PASSED"),
		s.repeat(*runs, setting{name: "Go", example: "go", flags: []string{"--record-history=always"}}),
		// Two of its tests ask for five attempts.
		s.repeat(*runs, setting{name: "Python", example: "python", flags: []string{"--attempts=.=3"}}),
		s.repeat(*gateRuns, setting{name: "Go, the gate", example: "go", flags: []string{gate}}),
		s.repeat(*gateRuns, setting{"Go, the gate, a stale prompt", "go", []string{gate}, []string{stalePrompt}}),
		s.repeat(*gateRuns, setting{"Go, the gate, a timid prompt", "go", []string{gate}, []string{timidPrompt}}),
		s.repeat(*gateRuns, setting{"Go, the gate, temperature 2", "go", []string{gate}, []string{"LLM_TEMPERATURE=2"}}),
	)
}
