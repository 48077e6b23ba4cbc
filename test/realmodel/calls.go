package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/org/llm-e2e-action/internal/report/outputdir"
	"github.com/org/llm-e2e-action/internal/result"
)

const (
	apologetic = "test/realmodel/testdata/apologetic"
	record     = "--model-calls=record"
)

// measureCalls is the study of model-calls. It fails if a count, a verdict or a replay is wrong.
func measureCalls(s study) error {
	says := setting{name: "Tests of what is said", dir: apologetic, flags: []string{"--command=go test -v -run Says"}}
	avoids := setting{name: "Tests of what is not said", dir: apologetic, flags: []string{"--command=go test -v -run Avoids"}}
	return errors.Join(
		s.countTokens(setting{name: "Go", dir: goExample}),
		s.countTokens(setting{name: "Python", dir: pythonExample}),
		s.countTokens(setting{name: "Streamed", dir: apologetic, flags: []string{"--command=go test"}}),
		s.hiddenOutage(says),
		s.hiddenOutage(avoids),
	)
}

// and adds a flag, and shows it in the name.
func (s setting) and(flag string) setting {
	s.name, s.flags = s.name+", "+flag, append(slices.Clone(s.flags), flag)
	return s
}

// countTokens compares a run's counts with those of a server that served nothing else.
func (s study) countTokens(with setting) error {
	server, err := startModel()
	if err != nil {
		return err
	}
	run, err := s.run(with.and(record), func(string) {})
	server.stop()
	if err != nil {
		return err
	}
	reported, logged := reportedCounts(run), loggedCounts(server.log.String())
	fmt.Printf("\n%s, verdict %s\n  the run:    %+v\n  the server: %+v\n", with.name, run.Verdict(), reported, logged)
	if reported != logged || logged.calls == 0 {
		return fmt.Errorf("%s: the run's counts are not the server's", with.name)
	}
	return s.replay(with, run)
}

// hiddenOutage kills the server in one run that is not watched, and in one that is.
func (s study) hiddenOutage(with setting) error {
	if _, err := s.outage(with.and("--model-calls=off"), "--- PASS"); err != nil {
		return err
	}
	run, err := s.outage(with.and(record), "--- PASS")
	if err != nil {
		return err
	}
	if run.Verdict() != result.Errored {
		return fmt.Errorf("%s: the outage was not seen", with.name)
	}
	return s.replay(with, run)
}

// replay requires the recording of the last run to give that run again. The server must have stopped.
func (s study) replay(with setting, recorded result.Run) error {
	replayed, err := s.run(with.and("--replay="+filepath.Join(s.reports(with), outputdir.Recording)), func(string) {})
	if err != nil {
		return err
	}
	if diff := cmp.Diff(course(recorded), course(replayed)); diff != "" {
		return fmt.Errorf("%s: the replay differs (-recorded +replayed):\n%s", with.name, diff)
	}
	fmt.Printf("  the replay gave the same %d attempts, and verdict %s\n", result.Count(replayed.Tests).Attempts, replayed.Verdict())
	return nil
}

// course is what a replay must repeat, in no order of time: the verdict, how each attempt ended and every answer.
func course(run result.Run) []string {
	lines := []string{fmt.Sprintf("%s with %d problems", run.Verdict(), len(run.Problems))}
	for _, test := range run.Tests {
		for i, attempt := range test.Attempts {
			lines = append(lines, fmt.Sprintf("%s, attempt %d: %s %s", test.Name, i+1, attempt.Outcome, attempt.Kind))
		}
	}
	for _, call := range eachCallOnce(run) {
		lines = append(lines, fmt.Sprintf("%q: %d %s %q", call.Prompt, call.Status, call.Fault, call.Answer))
	}
	slices.Sort(lines)
	return lines
}
