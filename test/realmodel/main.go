// Command realmodel runs suites against the model of scripts/real-model, and prints the figures of
// docs/benchmarks.md. Run it from the root of the checkout, after scripts/tools python:
//
//	go run ./test/realmodel          # retries, on an idle machine
//	go run ./test/realmodel -gate    # the regression gate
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
	gate     = flag.Bool("gate", false, "run the study of the regression gate instead")
	runs     = flag.Int("runs", 30, "runs for each figure on retries")
	gateRuns = flag.Int("gate-runs", 20, "runs for each figure on the gate")
	baseline = flag.String("baseline", "", "a file for the gate's history; if it exists, it is used and no baseline is made")
	changes  = flag.String("changes", "", "the gate's rows to measure, as a regular expression")
	port     = flag.String("port", "8089", "the model server's port")
)

const goExample, pythonExample = "examples/go", "examples/python"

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
	if *gate {
		return measureGate(s)
	}
	return measureRetries(s)
}

func measureRetries(s study) error {
	_, goErr := s.outage(setting{name: "Go", dir: goExample, flags: []string{"--command=go test -v -tags=e2e ./..."}}, "--- PASS")
	_, pythonErr := s.outage(setting{name: "Python", dir: pythonExample, flags: []string{"--command=pytest -v"}}, " PASSED")
	return errors.Join(
		goErr, pythonErr,
		s.repeat(*runs, setting{name: "Go", dir: goExample}),
		// Two of its tests ask for five attempts.
		s.repeat(*runs, setting{name: "Python", dir: pythonExample, flags: []string{"--attempts=.=3"}}),
	)
}
