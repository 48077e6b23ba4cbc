package gotest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/gotest/ginkgo"
	"github.com/org/llm-e2e-action/internal/runner/gotest/source"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// specs is the Ginkgo suite of a package. To go it is a single test, which is not recorded: its specs are instead.
type specs struct {
	*ginkgo.Suite
	// args are the user's arguments for the test binary, and report is the file that Ginkgo is told to write.
	args   ginkgo.Args
	report string
	// entry is the test that calls RunSpecs, once it has been seen.
	entry *node
}

// findSpecs prepares the packages that use Ginkgo. Each needs a process of its own, since any other package would
// refuse Ginkgo's flags. The caller removes the folder scratch.
func (r *run) findSpecs() (scratch string, err error) {
	args := ginkgo.ParseArgs(r.invocation.binaryArgs, ginkgo.BinaryPrefix)
	for i, importPath := range r.listing.paths {
		p := r.listing.byPath[importPath]
		if tests := slices.Concat(p.TestGoFiles, p.XTestGoFiles); tests == nil ||
			!source.UsesGinkgo(p.Dir, append(tests, p.GoFiles...)) {
			continue
		}
		if scratch == "" {
			if scratch, err = os.MkdirTemp("", "llm-e2e-ginkgo-"); err != nil {
				return "", err
			}
			args.WarnOfChanges(r.client)
		}
		report := filepath.Join(scratch, strconv.Itoa(i)+".json")
		r.suite(importPath).specs = &specs{Suite: ginkgo.NewSuite(importPath, r.client, r.redactor), args: args, report: report}
	}
	return scratch, nil
}

// startSpecs starts the packages that use Ginkgo as soon as -p has room for them, and returns the others.
func (r *run) startSpecs() (plain []string) {
	for _, importPath := range r.listing.paths {
		s := r.suites[importPath]
		if s == nil || s.specs == nil {
			plain = append(plain, importPath)
			continue
		}
		r.followUp.Go(func() {
			s.runAll([]selection{r.selection})
			s.retry()
		})
	}
	return plain
}

// withBinaryArgs returns inv with other arguments for the test binary.
func (inv invocation) withBinaryArgs(args []string) invocation {
	inv.binaryArgs = args
	return inv
}

// invocation is the user's, as this package's next process gets it.
func (s *suite) invocation() invocation {
	if s.specs == nil {
		return s.run.invocation
	}
	return s.run.invocation.withBinaryArgs(s.specs.args.ForRound(s.specs.Suite, s.specs.report))
}

var succinctBanner = lazy.Compile(`\[\d+\] .* - \d+/\d+ specs `)

// isBanner recognises the line with which Ginkgo starts a suite. What a test prints through t is indented.
func isBanner(line string) bool {
	return !strings.HasPrefix(line, " ") &&
		(strings.Contains(line, "Running Suite: ") || strings.Contains(line, " specs ") && succinctBanner().MatchString(line))
}

// observeSpecs takes an execution that has started a Ginkgo suite. It reports false if that is to be recorded as a
// plain test.
func (s *suite) observeSpecs(x *execution, n *node) bool {
	report, err := s.takeReport(x)
	if err != nil {
		return s.observeUnreported(x, n, err)
	}
	s.specs.entry, n.specs = n, s.specs
	round := s.Round()
	if s.specs.Round() > 1 {
		round = s.specs.Round()
	}
	red := s.specs.Record(report, ginkgo.Launch{
		Directory: s.run.dir, Calls: n.callsOf(s.run.watch.InRound(round), true), Whole: n.ID,
		Reproduce: func(focus string) []string {
			inv := s.run.invocation.withBinaryArgs(s.specs.args.Focused(focus))
			return inv.reproduceArgs(inv.target(s.name), filter{exactly(n.name)}.String())
		},
	})
	if failed(x) {
		own := slices.DeleteFunc(s.entries(x), func(e classify.Entry) bool { return !e.IsFailure() })
		if len(own) > 0 || report.SuiteSucceeded && !x.hasChild(failed) {
			s.specs.Problem(ownProblem(x, own))
			red = true
		}
	}
	if red {
		s.run.printer.failure(x)
	}
	if n.Again {
		// The suite had run out of time, and retry-on lists that.
		s.record(n, x, ledger.AttemptReport{Attempt: result.Attempt{Outcome: result.OutcomePassed}})
	}
	return true
}

// ownProblem tells of a failure of the test around the specs, such as a data race or a check after RunSpecs.
func ownProblem(x *execution, entries []classify.Entry) result.Problem {
	var attempt result.Attempt
	x.facts(entries).Explain(&attempt, classify.Patterns{}, nil)
	if attempt.Kind == result.Assertion {
		attempt.Kind = result.Setup
	}
	return result.Problem{
		Kind: attempt.Kind, Message: x.name + " failed outside its specs: " + attempt.Message, Output: x.output.String(),
	}
}

var errNoReport = errors.New("it wrote no JSON report. That takes Ginkgo 2, imported by the package itself, and a " +
	"ReporterConfig whose JSONReport is left as it is")

// takeReport reads the report of the suite that x ran, and hands it on if the user asked for one too.
func (s *suite) takeReport(x *execution) (ginkgo.Report, error) {
	if s.specs == nil {
		return ginkgo.Report{}, errNoReport
	}
	reports, err := ginkgo.ReadReports(s.specs.report)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return ginkgo.Report{}, errNoReport
	case err != nil:
		return ginkgo.Report{}, err
	case len(reports) != 1 || !strings.Contains(x.banner, text.FirstLine(reports[0].SuiteDescription)):
		// The test printed the output of some other suite.
		return ginkgo.Report{}, errNoReport
	}
	defer os.Remove(s.specs.report)
	if asked := s.specs.args.Get("json-report"); asked != "" && s.specs.Round() == 1 {
		if !filepath.IsAbs(asked) {
			asked = filepath.Join(s.run.listing.byPath[s.name].Dir, asked)
		}
		if err := copyFile(s.specs.report, asked); err != nil {
			s.problem(result.Setup, "could not write Ginkgo's JSON report: "+err.Error(), "")
		}
	}
	return reports[0], nil
}

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(to), 0o755)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o666)
}

// observeUnreported takes a suite whose specs cannot be seen. Its failure could be anything, and so is not retried.
func (s *suite) observeUnreported(x *execution, n *node, why error) bool {
	if !failed(x) {
		return false
	}
	facts := x.facts(s.entries(x))
	facts.Declared = append(facts.Declared, classify.Cause{
		Kind: result.Unknown, Rule: "unseen_specs",
		Message: "a Ginkgo suite failed, and its specs cannot be seen: " + why.Error(),
	})
	n.whole = true
	s.recordFailure(n, x, facts)
	return true
}

// concludeSpecs follows each process. A report that no test has claimed must not go unread.
func (s *suite) concludeSpecs() {
	if s.specs != nil && os.Remove(s.specs.report) == nil && !s.crashed && s.run.ctx.Err() == nil {
		s.problem(result.Unknown, "a Ginkgo suite ran, and its output does not show which test started it", "")
	}
}

// retrySpecs runs the rounds of the specs, which follow those of the package's plain tests.
func (s *suite) retrySpecs() {
	if s.specs == nil || s.specs.entry == nil {
		return
	}
	s.specs.Retry(s.run.ctx, func() {
		if !s.broken {
			s.runRound(selection{run: filter{exactly(s.specs.entry.name)}, skip: s.run.selection.skip}, s.specs.Round())
		}
	})
}
