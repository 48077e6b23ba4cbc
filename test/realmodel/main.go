// Command realmodel runs suites against the model of scripts/real-model, and prints the figures of
// docs/benchmarks.md. Run it from the root of the checkout, after scripts/tools python:
//
//	go run ./test/realmodel          # retries and the regression gate, on an idle machine
//	go run ./test/realmodel -calls   # the watching of model calls
package main

import (
	"errors"
	"flag"
	"log"
	"os"
)

var (
	calls    = flag.Bool("calls", false, "run the short study of model-calls instead")
	runs     = flag.Int("runs", 30, "runs for each figure on retries")
	gateRuns = flag.Int("gate-runs", 20, "runs for each figure on the gate")
	port     = flag.String("port", "8089", "the model server's port")
)

const goExample, pythonExample = "examples/go", "examples/python"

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
	if *calls {
		return measureCalls(s)
	}
	return measureRetries(s)
}

func measureRetries(s study) error {
	const gate = "--regression-gate=fail"
	_, goErr := s.outage(setting{name: "Go", dir: goExample, flags: []string{"--command=go test -v -tags=e2e ./..."}}, "--- PASS")
	_, pythonErr := s.outage(setting{name: "Python", dir: pythonExample, flags: []string{"--command=pytest -v"}}, " PASSED")
	return errors.Join(
		goErr, pythonErr,
		s.repeat(*runs, setting{name: "Go", dir: goExample, flags: []string{"--record-history=always"}}),
		// Two of its tests ask for five attempts.
		s.repeat(*runs, setting{name: "Python", dir: pythonExample, flags: []string{"--attempts=.=3"}}),
		s.repeat(*gateRuns, setting{name: "Go, the gate", dir: goExample, flags: []string{gate}}),
		s.repeat(*gateRuns, setting{"Go, the gate, a stale prompt", goExample, []string{gate}, []string{stalePrompt}}),
		s.repeat(*gateRuns, setting{"Go, the gate, a timid prompt", goExample, []string{gate}, []string{timidPrompt}}),
		s.repeat(*gateRuns, setting{"Go, the gate, temperature 2", goExample, []string{gate}, []string{"LLM_TEMPERATURE=2"}}),
	)
}
