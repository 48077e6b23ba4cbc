// Package junit writes a run as JUnit XML, and reads the reports of any producer.
//
// In what it writes, each test is one testcase, however often it ran, and its other attempts are Maven Surefire's retry
// elements. A testcase for each attempt would turn a test that recovered red in most readers.
package junit

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"time"

	gojunit "github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// Format is a dialect of JUnit XML.
type Format string

const (
	// Annotated gives each testcase properties: its attempts, their reasons and their checks. It adds the test's
	// file and line too.
	Annotated Format = "annotated"
	// Strict leaves those out, and so passes junit-10.xsd.
	Strict Format = "strict"
)

// runSuite names the report, and the suite for what belongs to no other.
const runSuite = "llm-e2e"

// testsuite shadows the library's list of testcases, whose type has neither properties nor retry elements.
type testsuite struct {
	XMLName xml.Name `xml:"testsuite"`
	gojunit.Testsuite
	Testcases []testcase `xml:"testcase"`
	// SystemOut is shadowed only to follow the testcases.
	SystemOut *gojunit.Output `xml:"system-out,omitempty"`
}

// A suite is the part of a run that becomes one testsuite element.
type suite struct {
	name     string
	tests    []result.Test
	problems []result.Problem
	gates    []result.ClosedGate
}

// Write writes run to w, one suite at a time. Problems become testcases with an error and closed gates testcases with a
// failure, so that no reader shows a red run as green. The XML is well-formed whatever the run's strings hold.
func Write(w io.Writer, run result.Run, format Format) error {
	_, err := io.WriteString(w, xml.Header)
	encoder, root := xml.NewEncoder(w), rootElement(run)
	encoder.Indent("", "  ")
	err = cmp.Or(err, encoder.EncodeToken(root))
	detail := fittingDetail(run)
	for id, s := range splitBySuite(run) {
		element := s.element(id, run.Started, format, detail)
		if s.name == runSuite && run.ModelCalls != "" {
			element.addRun(run)
		}
		err = cmp.Or(err, encoder.Encode(element))
	}
	err = cmp.Or(err, encoder.EncodeToken(root.End()), encoder.Close())
	_, lastErr := io.WriteString(w, "\n")
	return cmp.Or(err, lastErr)
}

// rootElement has no count of skipped tests, which junit-10.xsd rejects here.
func rootElement(run result.Run) xml.StartElement {
	totals := result.Count(run.Tests)
	attr := func(name, value string) xml.Attr { return xml.Attr{Name: xml.Name{Local: name}, Value: value} }
	return xml.StartElement{Name: xml.Name{Local: "testsuites"}, Attr: []xml.Attr{
		attr("name", runSuite),
		attr("tests", strconv.Itoa(totals.Tests+len(run.Problems)+len(run.ClosedGates))),
		attr("failures", strconv.Itoa(totals.Failed+len(run.ClosedGates))),
		attr("errors", strconv.Itoa(totals.Errored+len(run.Problems))),
		attr("time", seconds(run.Seconds)),
	}}
}

// splitBySuite keeps suites in the order of their first appearance.
func splitBySuite(run result.Run) []*suite {
	var suites []*suite
	byName := map[string]*suite{}
	find := func(name string) *suite {
		name = text.Clean(name)
		if byName[name] == nil {
			byName[name] = &suite{name: name}
			suites = append(suites, byName[name])
		}
		return byName[name]
	}
	for start, end := 0, 0; start < len(run.Tests); start = end {
		for end < len(run.Tests) && run.Tests[end].Suite == run.Tests[start].Suite {
			end++
		}
		// A suite's tests mostly stand together, and then a large run needs no second copy of them.
		if s := find(run.Tests[start].Suite); s.tests == nil {
			s.tests = run.Tests[start:end:end]
		} else {
			s.tests = append(s.tests, run.Tests[start:end]...)
		}
	}
	for _, problem := range run.Problems {
		if problem.Suite == "" {
			problem.Suite = runSuite
		}
		s := find(problem.Suite)
		s.problems = append(s.problems, problem)
	}
	if len(run.ClosedGates) > 0 || run.ModelCalls != "" {
		find(runSuite).gates = run.ClosedGates
	}
	return suites
}

func (s *suite) element(id int, started time.Time, format Format, d callDetail) testsuite {
	totals := result.Count(s.tests)
	element := testsuite{Testsuite: gojunit.Testsuite{
		Name:     s.name,
		ID:       id,
		Tests:    totals.Tests + len(s.problems) + len(s.gates),
		Failures: totals.Failed + len(s.gates),
		Errors:   totals.Errored + len(s.problems),
		Skipped:  totals.Skipped,
	}}
	if !started.IsZero() {
		element.SetTimestamp(started.UTC())
	}
	if totals.Executed() > 0 {
		element.AddProperty("retry_rate", fmt.Sprintf("%.3f", totals.RetryRate()))
	}
	own := result.Run{Tests: s.tests}.Usage()
	if d.mode != "" {
		element.AddProperty("model_calls", shortLine(string(d.mode)))
		totals.Tokens = own.Tokens
	}
	usage(totals.Tokens, totals.Requests, element.AddProperty)
	spending(own, d.mode, element.AddProperty)
	elapsed := 0.0
	for _, test := range s.tests {
		elapsed += test.Seconds()
		element.Testcases = append(element.Testcases, fromTest(test, format, d))
	}
	element.Time = seconds(elapsed)
	for _, problem := range s.problems {
		element.Testcases = append(element.Testcases, fromProblem(problem))
	}
	for _, gate := range s.gates {
		element.Testcases = append(element.Testcases, fromGate(gate))
	}
	identify(element.Testcases, s.name)
	return element
}

// identify gives each testcase its classname and numbers any name that is
// taken, because readers merge testcases of one name and may keep the green one.
func identify(cases []testcase, classname string) {
	ids := make([]result.TestID, len(cases))
	for i, c := range cases {
		ids[i].Name = c.Name
	}
	for i, name := range result.Distinct(ids) {
		cases[i].Classname, cases[i].Name = classname, name
	}
}

// seconds writes a time as junit-10.xsd wants it: no sign, three decimals.
func seconds(s float64) string {
	const longest = 1e9
	if !(s > 0) {
		s = 0
	}
	return strconv.FormatFloat(min(s, longest), 'f', 3, 64)
}
