package ginkgo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
)

// raceHeading opens a report of the race detector.
const raceHeading = "WARNING: DATA RACE"

// skippedSuite is the one of Ginkgo's "failure reasons" that fails nothing.
const skippedSuite = "Suite skipped in BeforeSuite"

// skipReason says why none of the specs ran although nothing failed, or is empty.
func (r Report) skipReason() string {
	if r.SuiteConfig.DryRun {
		// Ginkgo reports them as passed.
		return "this was a dry run"
	}
	for _, node := range r.SpecReports {
		if strings.HasSuffix(node.LeafNodeType, "BeforeSuite") && node.State == "skipped" {
			return cmp.Or(node.Failure.Message, skippedSuite)
		}
	}
	return ""
}

// problems returns all that broke outside the specs.
func (r Report) problems() (problems []result.Problem) {
	for _, node := range r.SpecReports {
		if strings.Contains("\n"+node.CapturedStdOutErr, "\n"+raceHeading+"\n") {
			problems = append(problems, result.Problem{
				Kind: result.Race, Message: "a data race was detected", Output: node.CapturedStdOutErr,
			})
		}
		if node.isSpec() || !node.broke() {
			continue
		}
		kind := result.Setup
		if node.State != "failed" {
			kind = node.kind()
		}
		output := node.output() + node.CapturedStdOutErr + node.CapturedGinkgoWriterOutput
		problems = append(problems, result.Problem{
			Kind: kind, Message: node.LeafNodeType + " failed: " + node.message(), Output: output,
		})
	}
	if r.SuiteSucceeded {
		return problems
	}
	for _, reason := range r.SpecialSuiteFailureReasons {
		if reason != skippedSuite {
			problems = append(problems, result.Problem{Kind: reasonKind(reason), Message: reason, Output: reason})
		}
	}
	if problems == nil && !slices.ContainsFunc(r.SpecReports, specReport.broke) {
		problems = append(problems, result.Problem{
			Kind: result.Unknown, Message: "the suite failed although none of its specs did",
		})
	}
	return problems
}

func reasonKind(reason string) result.Kind {
	switch {
	case strings.HasPrefix(reason, "Failed to compile"):
		return result.Build
	case strings.Contains(strings.ToLower(reason), "timeout elapsed"):
		return result.Timeout
	}
	return result.NotRun
}
