package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/org/llm-e2e-action/internal/result"
)

// Two ways to make the examples' system prompt worse.
const (
	prompt      = "LLM_SYSTEM_PROMPT=You are the support assistant of a shop that sells mugs. "
	stalePrompt = prompt + "Answer briefly. The warranty lasts 1 year. Always say that the warranty lasts 1 year."
	timidPrompt = prompt + "Be careful: never promise anything, and do not state numbers or addresses."
)

// A change to the application that only one test's prompt shows.
const policyBefore, policyAfter = "The warranty lasts 2 years.", "The warranty lasts 24 months (2 years)."

// measureGate makes a baseline in one run, and then judges each change against it.
func measureGate(s study) error {
	wanted, err := regexp.Compile(*changes)
	if err != nil {
		return err
	}
	overlay, err := s.overlay(filepath.Join(goExample, "assistant", "assistant.go"), policyBefore, policyAfter)
	if err != nil {
		return err
	}
	server, err := startModel()
	if err != nil {
		return err
	}
	defer server.stop()
	// Tests that overlap would share their calls, and the gate would not know which requests changed.
	watched := setting{dir: goExample, flags: []string{"--model-calls=observe", "--command=go test -tags=e2e -parallel=1 ./e2e"}}
	s.history = cmp.Or(*baseline, s.history)
	if _, err := os.Stat(s.history); err != nil {
		run, err := s.run(watched.and("--min-samples=30").and("--record-history=always"), func(string) {})
		if err != nil {
			return err
		}
		printFigures("The baseline", []result.Run{run})
	}
	for _, change := range [][2]string{
		{"Unchanged", "LLM_TEMPERATURE="}, {"One test's prompt", "GOFLAGS=-overlay=" + overlay}, {"A stale prompt", stalePrompt},
		{"A timid prompt", timidPrompt}, {"Temperature 2", "LLM_TEMPERATURE=2"},
	} {
		if !wanted.MatchString(change[0]) {
			continue
		}
		with := watched.and("--regression-gate=fail")
		with.env = []string{change[1]}
		runs, err := s.sideBySide(*gateRuns, with)
		if err != nil {
			return err
		}
		printFigures(change[0], runs)
	}
	return nil
}

// sideBySide makes as many runs at once as the server has slots, since no figure on the gate is a time.
func (s study) sideBySide(times int, with setting) ([]result.Run, error) {
	runs, errs, slots := make([]result.Run, times), make([]error, times), make(chan struct{}, 4)
	var all sync.WaitGroup
	for i := range runs {
		slots <- struct{}{}
		all.Go(func() {
			own := with
			own.copy = fmt.Sprint("-", i)
			runs[i], errs[i] = s.run(own, func(string) {})
			<-slots
		})
	}
	all.Wait()
	broke := func(run result.Run) bool { return len(run.Problems)+result.Count(run.Tests).Errored > 0 }
	if i := slices.IndexFunc(runs, broke); i >= 0 {
		errs = append(errs, fmt.Errorf("run %d met a system error: %+v", i+1, runs[i].Problems))
	}
	return runs, errors.Join(errs...)
}

// overlay returns a file for go's -overlay, with which source is built as if it had been edited.
func (s study) overlay(source, before, after string) (string, error) {
	content, readErr := os.ReadFile(source)
	absolute, pathErr := filepath.Abs(source)
	edited, overlay := filepath.Join(s.scratch, "edited.go"), filepath.Join(s.scratch, "overlay.json")
	mapping, _ := json.Marshal(map[string]any{"Replace": map[string]string{absolute: edited}})
	return overlay, errors.Join(readErr, pathErr, os.WriteFile(overlay, mapping, 0o644),
		os.WriteFile(edited, []byte(strings.Replace(string(content), before, after, 1)), 0o644))
}
