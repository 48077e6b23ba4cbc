// Command realmodel measures retries and the regression gate on the examples,
// against the model of scripts/real-model, and prints the figures of
// docs/benchmarks.md. Run it from the root of the checkout, on an idle machine:
//
//	scripts/tools python && go run ./test/realmodel
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
)

var (
	runs     = flag.Int("runs", 30, "runs for each figure on retries")
	gateRuns = flag.Int("gate-runs", 4, "runs for each figure on the gate")
	port     = flag.String("port", "8089", "the model server's port")
)

// A study runs the examples with one binary and one history.
type study struct {
	scratch string
	// python holds the variables that find pytest and the client.
	python []string
}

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
	if output, err := exec.Command("go", "build", "-o", scratch, "./cmd/llm-e2e").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	stop, err := startModel()
	if err != nil {
		return err
	}
	defer stop()
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	s := study{scratch, []string{
		"PATH=" + filepath.Join(root, ".tools", "venv", "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"PYTHONPATH=" + filepath.Join(root, "clients", "python", "src"),
	}}
	const gate, vague = "--regression-gate=fail", "LLM_SYSTEM_PROMPT=You are the support assistant of a shop that sells mugs. Answer briefly."
	// The server answers several requests together faster than one after another.
	python := make(chan error, 1)
	go func() { python <- s.measure("Python", "python", *runs, nil, "--attempts=.=3") }()
	return errors.Join(
		s.measure("Go", "go", *runs, nil, "--record-history=always"),
		s.measure("Go, the gate", "go", *gateRuns, nil, gate),
		s.measure("Go, the gate, temperature 1.5", "go", *gateRuns, []string{"LLM_TEMPERATURE=1.5"}, gate),
		s.measure("Go, the gate, a prompt without its facts", "go", *gateRuns, []string{vague}, gate),
		<-python,
		s.outage(stop),
	)
}

func startModel() (stop func(), err error) {
	server := exec.Command("scripts/real-model", *port)
	if err := server.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error)
	go func() {
		ended <- server.Wait()
		close(ended)
	}()
	for {
		select {
		case err := <-ended:
			return nil, fmt.Errorf("scripts/real-model ended; run it alone to see why: %w", err)
		case <-time.After(time.Second):
		}
		if health, err := http.Get("http://127.0.0.1:" + *port + "/health"); err == nil && health.Body.Close() == nil && health.StatusCode == http.StatusOK {
			return func() {
				_ = server.Process.Kill()
				<-ended
			}, nil
		}
	}
}

func (s study) run(example string, env []string, flags ...string) (result.Run, error) {
	cmd := exec.Command(filepath.Join(s.scratch, "llm-e2e"), slices.Concat([]string{
		"run", "--working-directory=examples/" + example, "--output-dir=" + filepath.Join(s.scratch, example), "--comment=never",
		"--history=" + filepath.Join(s.scratch, "history.json"), "--comment-key=" + example,
	}, flags)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GITHUB_") })
	cmd.Env = slices.Concat(cmd.Env, []string{"LLM_BASE_URL=http://127.0.0.1:" + *port + "/v1", "LLM_MODEL=smollm2"}, s.python, env)
	output, _ := cmd.CombinedOutput()
	data, err := os.ReadFile(filepath.Join(s.scratch, example, "result.json"))
	if err != nil {
		return result.Run{}, fmt.Errorf("%w: %s", err, output)
	}
	return result.Decode(data)
}

func (s study) measure(setting, example string, times int, env []string, flags ...string) error {
	var runs []result.Run
	for range times {
		run, err := s.run(example, env, flags...)
		if err != nil {
			return err
		}
		if len(run.Problems) > 0 || result.Count(run.Tests).Errored > 0 {
			return fmt.Errorf("%s: something broke: %+v", setting, run)
		}
		runs = append(runs, run)
	}
	printFigures(setting, runs)
	return nil
}

// outage stops the server in the middle of a run.
func (s study) outage(stop func()) error {
	time.AfterFunc(2*time.Second, stop)
	run, err := s.run("go", nil)
	afterError := 0
	for _, test := range run.Tests {
		if i := slices.IndexFunc(test.Attempts, func(a result.Attempt) bool { return a.Outcome == result.OutcomeErrored }); i >= 0 {
			afterError += len(test.Attempts) - i - 1
		}
	}
	totals := result.Count(run.Tests)
	fmt.Printf("\nServer stopped after 2 s: verdict %s; %d passed, %d failed, %d errored; %d attempts after a system error.\n",
		run.Verdict(), totals.Passed, totals.Failed, totals.Errored, afterError)
	return err
}
