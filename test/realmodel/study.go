package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/report/outputdir"
	"github.com/org/llm-e2e-action/internal/result"
)

// A study runs the examples with one binary and one history.
type study struct {
	scratch, history string
	env              []string
}

// A setting is one way to run a suite.
type setting struct {
	name, dir  string
	flags, env []string
	// copy tells apart the reports of runs that overlap.
	copy string
}

func newStudy(scratch string) (study, error) {
	if output, err := exec.Command("go", "build", "-o", scratch, "./cmd/llm-e2e").CombinedOutput(); err != nil {
		return study{}, fmt.Errorf("%w: %s", err, output)
	}
	root, err := os.Getwd()
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GITHUB_") })
	return study{scratch, filepath.Join(scratch, "history.json"), append(env,
		"LLM_BASE_URL=http://127.0.0.1:"+*port+"/v1", "LLM_MODEL=smollm2",
		"PATH="+filepath.Join(root, ".tools", "venv", "bin")+string(os.PathListSeparator)+os.Getenv("PATH"),
		"PYTHONPATH="+filepath.Join(root, "clients", "python", "src"),
	)}, err
}

func (s study) reports(with setting) string {
	return filepath.Join(s.scratch, filepath.Base(with.dir)+with.copy)
}

// run calls watch with each line of the log as it is printed.
func (s study) run(with setting, watch func(line string)) (result.Run, error) {
	reports := s.reports(with)
	cmd := exec.Command(filepath.Join(s.scratch, "llm-e2e"), append([]string{
		"run", "--working-directory=" + with.dir, "--output-dir=" + reports, "--comment=never",
		"--history=" + s.history, "--comment-key=" + filepath.Base(with.dir),
	}, with.flags...)...)
	// A run that cannot start must not be taken for the one before it.
	_ = os.Remove(filepath.Join(reports, outputdir.Result))
	var stderr strings.Builder
	cmd.Env, cmd.Stderr = slices.Concat(s.env, with.env), &stderr
	log, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return result.Run{}, err
	}
	for lines := bufio.NewScanner(log); lines.Scan(); {
		watch(lines.Text())
	}
	// The verdict is in the file.
	_ = cmd.Wait()
	data, err := os.ReadFile(filepath.Join(reports, outputdir.Result))
	if err != nil {
		return result.Run{}, fmt.Errorf("%w: %s", err, &stderr)
	}
	return result.Decode(data)
}

func (s study) repeat(times int, with setting) error {
	server, err := startModel()
	if err != nil {
		return err
	}
	defer server.stop()
	var runs []result.Run
	for range times {
		run, err := s.run(with, func(string) {})
		if err != nil {
			return err
		}
		if len(run.Problems) > 0 || result.Count(run.Tests).Errored > 0 {
			return fmt.Errorf("%s: something broke: %+v", with.name, run)
		}
		runs = append(runs, run)
	}
	printFigures(with.name, runs)
	return nil
}

// outage kills the server once the log has shown three lines with passMark.
func (s study) outage(with setting, passMark string) (result.Run, error) {
	server, err := startModel()
	if err != nil {
		return result.Run{}, err
	}
	defer server.stop()
	passes := 0
	run, err := s.run(with, func(line string) {
		if passes += strings.Count(line, passMark); passes == 3 {
			server.stop()
		}
	})
	if err == nil {
		printOutage(with.name, run)
	}
	return run, err
}
