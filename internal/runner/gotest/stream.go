package gotest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/note"
	"github.com/org/llm-e2e-action/internal/text"
)

// A key identifies a test within its package.
type key struct {
	name string
	// repeat counts the earlier top-level tests of this name in the same process. They come from -cpu lists, a TestMain
	// that calls m.Run twice, or a name shared with the _test package, and none is a retry of another.
	repeat int
}

// An execution is one test or subtest in one process.
type execution struct {
	key
	parent *execution
	// children is nil for a leaf.
	children []*execution
	// action is go's latest word on it: run, pause, cont, pass, fail or skip.
	action   string
	parallel bool
	seconds  float64
	entries  classify.GoOutput
	output   text.Buffer
	notes    note.Reader
	// nested marks a test that another test ran for its own ends, through testing.RunTests.
	nested bool
	// banner is the line with which the test started a Ginkgo suite, if it did.
	banner string
}

func (x *execution) running() bool { return x.action == "run" || x.action == "cont" }

func (x *execution) hasChild(is func(*execution) bool) bool {
	return slices.ContainsFunc(x.children, is)
}

func failed(x *execution) bool { return x.action == "fail" }
func paused(x *execution) bool { return x.action == "pause" }

// A stream folds the events of one package in one process into executions.
type stream struct {
	// deliver receives each execution once it has ended, children before parents.
	deliver func(*execution)

	open    map[string]*execution
	repeats map[string]int
	// sequential is the top-level test that has started and neither paused nor ended.
	sequential *execution
	// held are failed executions that may yet turn out to have panicked, since
	// go prints the panic after the failure. Any sign of life releases them.
	held    []*execution
	started bool
	failed  bool

	// partial is a line that arrived in several events.
	partial strings.Builder
	typed   bool
	// outside is what no test printed; afterSummary is the part of it that
	// followed the bare PASS or FAIL, with which m.Run ends.
	outside, afterSummary text.Buffer
	summary               string
	// crashReport is the output from the last line that could open a crash report.
	crashReport text.Buffer
	// resultLine is go's closing "ok" or "FAIL" line for the package.
	resultLine  string
	racedAlone  bool
	benchFailed bool
	// stray names a test that failed after it had ended: its output imitated go's own framing.
	stray string
}

// A line of output without an end is cut here, so that memory stays bounded.
const longestLine = 64 << 10

func newStream(deliver func(*execution)) *stream {
	return &stream{
		deliver: deliver, open: map[string]*execution{}, repeats: map[string]int{},
		outside: newBuffer(), afterSummary: newBuffer(),
	}
}

func newBuffer() text.Buffer { return text.Buffer{Limit: result.OutputLimit} }

func (s *stream) handle(e event) {
	if strings.HasPrefix(e.Test, "Benchmark") {
		s.benchFailed = s.benchFailed || e.Action == "fail"
		e.Test = ""
	}
	x := s.open[e.Test]
	switch {
	case e.Action == "output":
		s.addOutput(e, x)
	case e.Test == "":
	case e.Action == "run":
		s.release()
		s.start(e.Test)
	case x == nil:
		if e.Action == "fail" {
			s.stray = e.Test
		}
	case e.Action == "attr":
		x.notes.Add(e.Key, e.Value)
	case e.Action == "pause", e.Action == "cont":
		s.release()
		x.action, x.parallel = e.Action, true
		if x == s.sequential {
			s.sequential = nil
		}
	case e.Action == "pass", e.Action == "skip", e.Action == "fail":
		s.end(x, e)
	}
}

func (s *stream) start(name string) {
	x := &execution{key: key{name: name}, action: "run", output: newBuffer()}
	// A subtest's own name may hold slashes, so the parent is the longest prefix that is running.
	for prefix := name; x.parent == nil && strings.Contains(prefix, "/"); {
		prefix = prefix[:strings.LastIndexByte(prefix, '/')]
		if parent := s.open[prefix]; parent != nil && parent.running() {
			x.parent, x.nested, x.repeat = parent, parent.nested, parent.repeat
			parent.children = append(parent.children, x)
		}
	}
	switch {
	case x.parent != nil:
	case s.sequential != nil:
		x.nested = true
	default:
		s.sequential, s.summary, s.afterSummary = x, "", newBuffer()
		x.repeat = s.repeats[name]
		s.repeats[name]++
	}
	if s.open[name] == nil {
		s.open[name], s.started = x, true
	}
}

func (s *stream) end(x *execution, e event) {
	x.action, x.seconds = e.Action, e.Elapsed
	delete(s.open, x.name)
	if x == s.sequential {
		s.sequential = nil
	}
	switch {
	case x.nested:
	case failed(x):
		s.failed, s.held = true, append(s.held, x)
	default:
		s.release()
		s.deliverAndFree(x)
	}
}

func (s *stream) release() {
	for _, x := range s.held {
		s.deliverAndFree(x)
	}
	s.held, s.crashReport = nil, text.Buffer{}
}

func (s *stream) deliverAndFree(x *execution) {
	s.deliver(x)
	x.children = nil
	x.entries, x.output, x.notes = classify.GoOutput{}, newBuffer(), note.Reader{}
}

var (
	frameLine  = regexp.MustCompile(`^(?:=== (?:RUN|PAUSE|CONT|NAME|ATTR|ARTIFACTS) |\s*--- (?:PASS|FAIL|SKIP): )`)
	resultLine = regexp.MustCompile(`^(?:ok  |FAIL|\?   )\t`)
)

func (s *stream) addOutput(e event, x *execution) {
	s.typed = s.typed || e.OutputType != ""
	line, complete := strings.CutSuffix(e.Output, "\n")
	// Go cuts long lines at 1,024 bytes. A shorter piece without a line end is
	// all that the test printed before go's next frame.
	goesOn := !complete && len(line) > 1000
	if goesOn && s.partial.Len() < longestLine {
		s.partial.WriteString(line)
		return
	}
	if s.partial.Len() > 0 {
		line = s.partial.String() + line
		s.partial.Reset()
	}
	if goesOn {
		// The marks let the redactor find the halves of a secret.
		line += text.Ellipsis
		s.partial.WriteString(text.Ellipsis)
	}
	isFrame := (strings.HasPrefix(line, "===") || strings.Contains(line, "--- ")) && frameLine.MatchString(line)
	if s.crashReport.Limit == 0 && opensCrashReport(line) {
		s.crashReport = newBuffer()
	}
	if s.crashReport.Limit > 0 && !isFrame {
		s.crashReport.Add(line + "\n")
	}
	switch {
	case isFrame:
	case x == nil:
		s.addOutside(line)
	default:
		if x.banner == "" && isBanner(line) {
			x.banner = line
		}
		x.entries.Add(line, s.level(e))
		x.output.Add(line)
		x.output.Add("\n")
	}
}

func opensCrashReport(line string) bool {
	return strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") ||
		strings.HasPrefix(line, "*** Test killed")
}

func (s *stream) level(e event) classify.Level {
	switch {
	case strings.HasPrefix(e.OutputType, "error"):
		return classify.LevelError
	case s.typed:
		return classify.LevelLog
	}
	return classify.LevelUnknown
}

func (s *stream) addOutside(line string) {
	switch {
	case (line == "PASS" || line == "FAIL") && s.summary == "":
		s.release()
		s.summary = line
	case resultLine.MatchString(line):
		s.resultLine = line
	case s.summary != "" && (strings.HasPrefix(line, "coverage: ") || strings.HasPrefix(line, "exit status ")):
	default:
		s.racedAlone = s.racedAlone || line == "WARNING: DATA RACE" || strings.HasPrefix(line, "testing: race detected outside")
		s.outside.Add(line + "\n")
		if s.summary != "" {
			s.afterSummary.Add(line + "\n")
		}
	}
}
