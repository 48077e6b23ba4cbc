package gotest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// An ending is how one launch of a package ended.
type ending struct {
	// action is go's verdict on the package: pass, skip, fail, or "" if go itself was stopped.
	action      string
	buildFailed bool
	buildOutput string
}

// conclude accounts for everything about a launch that no finished test explains.
// It reports whether the binary died with tests possibly still to run.
func (s *suite) conclude(events *stream, end ending) (crashed bool) {
	s.launches++
	passed := end.action == "pass" || end.action == "skip"
	s.resultLine = cmp.Or(s.resultLine, events.resultLine)
	s.run.printer.outside(events.outside.String(), passed)
	switch {
	case end.buildFailed || strings.HasSuffix(events.resultLine, " failed]"):
		s.broken = true
		s.problem(result.Build, "the package did not build"+cause(firstBuildError(end.buildOutput)), end.buildOutput)
	case events.diedEarly(passed):
		s.fileCrash(events)
		return true
	case passed:
		events.release()
		if events.failed && s.launches == 1 {
			s.pardon()
		}
	case s.run.ctx.Err() != nil:
		events.release()
	case !events.started && events.death.Limit > 0:
		s.broken = true
		c := events.inquest()
		s.problem(c.verdict.Kind, "the test binary died before any test ran: "+c.verdict.Message, c.report)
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
		s.problem(result.Unknown, events.stray+" was reported twice, and failed the second time; its output may imitate go's own", "")
	case events.benchFailed:
		s.problem(result.Unknown, "a benchmark failed", outside)
	case events.death.Limit > 0 && events.summary != "":
		c := events.inquest()
		s.problem(c.verdict.Kind, "the test binary died after its tests had run: "+c.verdict.Message, c.report)
	case !events.started:
		s.broken = true
		s.problem(result.Setup, "the package failed before any test ran, in TestMain or an init function"+cause(text.LastLine(outside)), outside)
	case !events.failed:
		s.problem(result.Setup, "the package failed although none of its tests did; look at its TestMain"+cause(text.LastLine(outside)), outside)
	case after != "":
		s.run.client.Warn(fmt.Sprintf("%s printed this after its tests had failed. If its TestMain failed too, go does not show it: %s", s.name, after))
	}
}

func (s *suite) fileCrash(events *stream) {
	c := events.inquest()
	if s.run.ctx.Err() != nil {
		c.verdict = classify.Verdict{Kind: result.NotRun, Rule: "stopped", Message: "the run was stopped while this test was running"}
	} else if len(c.victims) == 0 {
		s.problem(c.verdict.Kind, "between two tests, "+c.verdict.Message, c.report+events.outside.String())
	}
	for _, x := range c.victims {
		verdict := c.verdict
		if verdict.Rule == "never_ended" {
			verdict.Message += " while this test was running" + cause(text.LastLine(x.output.String()))
		}
		if !strings.Contains(x.output.String(), text.FirstLine(c.report)) {
			x.output.Add(c.report)
		}
		n := s.node(x)
		n.lethal, n.seenIn = true, s.round
		s.fileFailure(n, x, verdict, nil)
	}
}

// pardon follows go when it passes a package whose tests printed failures, as
// tests of test helpers do on purpose. A retry that ends so clears nothing.
func (s *suite) pardon() {
	for _, n := range s.failedFirst {
		s.run.client.Pardon(s.id(n))
		n.record(ledger.Grant{Status: result.Passed})
	}
	s.run.client.Warn(fmt.Sprintf("go passed %s although %s in it printed a failure, such as %s. They count as passed; check that TestMain exits with the result of m.Run.",
		s.name, text.Count(len(s.failedFirst), "test"), s.failedFirst[0].name))
}

func (s *suite) problem(kind result.Kind, message, output string) {
	s.troubled = true
	s.run.client.Problem(result.Problem{Kind: kind, Suite: s.name, Message: s.run.redactor.String(message), Output: s.run.redactor.String(output)})
}

func cause(line string) string {
	if line == "" {
		return ""
	}
	return ": " + line
}

// firstBuildError skips the "# package" headings in go's build output.
func firstBuildError(output string) string {
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			return line
		}
	}
	return ""
}
