package gotest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
	"github.com/org/llm-e2e-action/internal/text"
)

// An ending is how one process of a package ended.
type ending struct {
	// action is go's result for the package: pass, skip, fail, or "" if go itself was stopped.
	action      string
	buildFailed bool
	buildOutput string
}

// conclude accounts for everything about a process that no finished test explains.
// It reports whether the binary died with tests possibly still to run.
func (s *suite) conclude(events *stream, end ending) (crashed bool) {
	s.processes++
	passed := end.action == "pass" || end.action == "skip"
	s.resultLine = cmp.Or(s.resultLine, events.resultLine)
	s.run.printer.outside(events.outside.String(), passed)
	switch {
	case end.buildFailed || strings.HasSuffix(events.resultLine, " failed]"):
		s.broken = true
		s.problem(result.Build, "the package did not build"+cause(firstBuildError(end.buildOutput)), end.buildOutput)
	case events.diedEarly(passed):
		s.recordCrash(events)
		return true
	case passed:
		events.release()
		if len(s.failedFirst) > 0 && s.processes == 1 {
			s.countAsPassed()
		}
	case s.run.ctx.Err() != nil:
		events.release()
	case !events.started && events.crashReport.Limit > 0:
		s.broken = true
		s.crashProblem("the test binary died before any test ran: ", events.crashReport.String(), "")
	default:
		events.release()
		s.concludeFailed(events)
	}
	return false
}

func (s *suite) concludeFailed(events *stream) {
	outside, after := events.outside.String(), events.afterSummary.String()
	switch {
	case events.racedAlone:
		s.problem(result.Race, "a data race was detected outside any test", outside)
	case events.stray != "":
		s.problem(result.Unknown,
			events.stray+" was reported twice, and failed the second time; its output may imitate go's own", "")
	case events.benchFailed:
		s.problem(result.Unknown, "a benchmark failed", outside)
	case events.crashReport.Limit > 0 && events.summary != "":
		s.crashProblem("the test binary died after its tests had run: ", events.crashReport.String(), "")
	case !events.started:
		s.broken = true
		s.problem(result.Setup,
			"the package failed before any test ran, in TestMain or an init function"+cause(text.LastLine(outside)), outside)
	case !events.failed:
		s.problem(result.Setup,
			"the package failed although none of its tests did; look at its TestMain"+cause(text.LastLine(outside)), outside)
	case after != "":
		s.run.client.Warn(fmt.Sprintf("%s printed this after its tests had failed. If its TestMain "+
			"failed too, go does not show it: %s", s.name, after))
	}
}

func (s *suite) recordCrash(events *stream) {
	report, running := events.crashReport.String(), events.interrupted()
	stopped := s.run.ctx.Err() != nil
	if !stopped && len(running) == 0 {
		s.crashProblem("between two tests, ", report, events.outside.String())
	}
	for _, x := range running {
		facts := classify.Facts{Go: &classify.GoFailure{
			Died: true, CrashReport: report, LastLine: text.LastLine(x.output.String()),
		}}
		if stopped {
			facts = classify.Facts{Declared: []classify.Cause{classify.Stopped}}
		}
		if !strings.Contains(x.output.String(), text.FirstLine(report)) {
			x.output.Add(report)
		}
		n := s.node(x)
		n.crashed, n.shownFailed, n.seenIn = true, true, s.Round()
		s.resetNamesakes(n.top())
		s.recordFailure(n, x, facts)
	}
}

func (s *suite) crashProblem(when, report, output string) {
	cause := classify.GoCrash(report)
	s.problem(cause.Kind, when+cause.Message, report+output)
}

// countAsPassed follows go when it passes a package whose tests printed failures, as
// tests of test helpers do on purpose. A retry that ends so clears nothing.
func (s *suite) countAsPassed() {
	for _, n := range s.failedFirst {
		s.run.client.CountAsPassed(n.ID)
		n.Decision = retry.Decision{Status: result.Passed}
	}
	s.run.client.Warn(fmt.Sprintf("go passed %s although %s in it printed a failure, such as %s. They count as "+
		"passed; check that TestMain exits with the result of m.Run.",
		s.name, text.Count(len(s.failedFirst), "test"), s.failedFirst[0].name))
}

func (s *suite) problem(kind result.Kind, message, output string) {
	s.hasProblem = true
	s.run.client.Problem(result.Problem{
		Kind: kind, Suite: s.name, Message: s.run.redactor.String(message), Output: s.run.redactor.String(output),
	})
}

// cause appends a line, if there is one, to a message.
func cause(line string) string { return strings.TrimSuffix(": "+line, ": ") }

// firstBuildError skips the "# package" headings in go's build output.
func firstBuildError(output string) string {
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			return line
		}
	}
	return ""
}
