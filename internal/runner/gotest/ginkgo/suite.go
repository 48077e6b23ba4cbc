// Package ginkgo makes each spec of a Ginkgo suite a test with its own attempts. It uses only Ginkgo's flags and its
// JSON report, and starts the suite again for each round. Package gotest does that under go test, and [Command] under
// the ginkgo command.
package ginkgo

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/org/llm-e2e-action/internal/calls"
	"github.com/org/llm-e2e-action/internal/ledger/wire"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/gotest/source"
	"github.com/org/llm-e2e-action/internal/runner/rounds"
)

// A Suite is the specs of one package, over all of its rounds.
type Suite struct {
	rounds.Loop
	name     string
	client   *wire.Client
	redactor redact.Redactor

	description string
	seed        int64
	specs       []*spec
	byKey       map[string]*spec
	names       result.Names
	containers  source.Containers
	// reportedIn is the latest round in which the suite ran to its report.
	reportedIn int
	// unreached counts the specs that the latest round should have run, and never got to.
	unreached  int
	hasProblem bool
}

type spec struct {
	rounds.Test
	text string
	// ordered is the container that the spec runs with, or nil.
	ordered *container
	// copies is the most specs with this key that have run in one round.
	copies int
}

// NewSuite returns the suite of the package with this import path.
func NewSuite(name string, client *wire.Client, redactor redact.Redactor) *Suite {
	return &Suite{
		Loop: rounds.Loop{Session: client}, name: name, client: client, redactor: redactor,
		byKey: map[string]*spec{}, names: result.Names{}, containers: source.Containers{},
	}
}

// A Launch says how one round of a suite was started.
type Launch struct {
	// Reproduce gives a command for the specs that focus matches, to be run in Directory.
	Reproduce func(focus string) []string
	Directory string
	// Calls tells where the round's calls to the model are, and Whole is the test that they were all made under.
	Calls calls.Attempt
	Whole result.TestID
}

// Record takes the report of the round in progress. It reports whether that has left something red for good.
func (s *Suite) Record(report Report, launch Launch) (red bool) {
	s.description, s.seed, s.reportedIn = report.SuiteDescription, report.SuiteConfig.RandomSeed, s.Round()
	specs, skipReason := report.specs(), report.skipReason()
	containers, setUpEnd := s.orderedContainers(specs, report.SuitePath), report.setUpEnd()
	s.unreached = report.PreRunStats.SpecsThatWillRun
	for len(specs) > 0 {
		key, count := specs[0].key(), 1
		for count < len(specs) && specs[count].key() == key {
			count++
		}
		copies, test := specs[:count], s.spec(specs[0], containers)
		specs = specs[count:]
		for i := range copies {
			if skipReason != "" && copies[i].State != "pending" {
				copies[i].State, copies[i].NumAttempts, copies[i].Failure.Message = "skipped", 1, skipReason
			}
			if !copies[i].leftOut() && copies[i].State != "pending" {
				s.unreached--
			}
		}
		reported := test.merge(copies)
		if reported.leftOut() || reported.blocked() && test.Recorded() {
			continue
		}
		for _, attempt := range reported.attempts() {
			attempt.Calls = launch.Calls
			attempt.Calls.Span = calls.Span{Whole: launch.Whole, From: reported.StartTime, To: reported.EndTime}
			if attempt.Attempt.Broke() {
				attempt.Calls.Span.SetUpEnd = setUpEnd
				attempt.Reproduce, attempt.Directory = launch.Reproduce(s.focus(test)), launch.Directory
			} else {
				attempt.Calls.Parents = nil
			}
			s.redactor.Texts(&attempt.Attempt)
			s.redactor.Texts(&attempt.Facts)
			s.Loop.Record(&test.Test, attempt)
		}
		red = red || reported.broke() && !test.Again && test.FailsRun()
	}
	problems := report.problems()
	for _, problem := range problems {
		s.Problem(problem)
	}
	return red || len(problems) > 0
}

func (s *Suite) spec(reported specReport, containers map[string]*container) *spec {
	key := reported.key()
	if s.byKey[key] == nil {
		test := &spec{text: reported.text()}
		test.Test = rounds.Test{ID: result.TestID{Suite: s.name, Name: s.names.Claim(s.name, test.text)}, Rounds: 1}
		s.byKey[key], s.specs = test, append(s.specs, test)
	}
	s.byKey[key].ordered = cmp.Or(containers[key], s.byKey[key].ordered)
	return s.byKey[key]
}

// merge makes one report of specs that nothing tells apart. They pass only if all that ever ran have passed together.
func (t *spec) merge(copies []specReport) specReport {
	ran := slices.DeleteFunc(slices.Clone(copies), func(r specReport) bool { return r.State != "passed" && !r.broke() })
	t.copies = max(t.copies, len(ran))
	merged := copies[0]
	if i := slices.IndexFunc(copies, specReport.broke); i >= 0 {
		merged = copies[i]
		for _, other := range copies[i+1:] {
			if other.broke() {
				merged.AdditionalFailures = slices.Concat(merged.AdditionalFailures,
					[]outcome{other.outcome}, other.AdditionalFailures)
			}
		}
	} else if len(ran) > 0 {
		if merged = ran[0]; len(ran) < t.copies {
			merged.State, merged.Failure.Message = "skipped", "another spec with the same text did not run"
		}
	}
	for _, other := range ran {
		if other.StartTime.Before(merged.StartTime) {
			merged.StartTime = other.StartTime
		}
		if other.EndTime.After(merged.EndTime) {
			merged.EndTime = other.EndTime
		}
	}
	return merged
}

// Retry follows the first round. It calls run for each further round, which starts the suite with [Args.ForRound] and
// passes its report to [Suite.Record].
func (s *Suite) Retry(ctx context.Context, run func()) {
	s.Loop.Retry(ctx, func() []rounds.Round {
		var due []*rounds.Test
		for _, test := range s.specs {
			if test.Again {
				due = append(due, &test.Test)
			}
		}
		// A round that died has been reported, and another would most likely die too.
		if due == nil || s.reportedIn != s.Round() {
			return nil
		}
		return []rounds.Round{{Tests: due, Run: run}}
	})
	if s.unreached > 0 && !s.FailsRun() && ctx.Err() == nil {
		message := fmt.Sprintf("Ginkgo stopped before %d of its specs; if the suite's code sets FailFast, remove that",
			s.unreached)
		s.Problem(result.Problem{Kind: result.NotRun, Message: message})
	}
}

// Problem records something that broke outside any spec. No retry clears it.
func (s *Suite) Problem(problem result.Problem) {
	s.hasProblem, problem.Suite = true, s.name
	s.redactor.Texts(&problem)
	s.client.Problem(problem)
}

// FailsRun reports whether the suite, as it stands, keeps the run from passing.
func (s *Suite) FailsRun() bool {
	return s.hasProblem || slices.ContainsFunc(s.specs, func(test *spec) bool { return test.Recorded() && test.FailsRun() })
}
