// Package unhooked notices a test framework that ran without our hook, so that its tests are not silently missing from
// a green run. Such a framework tells us nothing, so the only evidence is its summary in the command's output.
//
// A test may print a summary too, of a framework that it started or that a model describes. Summaries that could have
// come from one session therefore count as one run, and there is a finding only if the runs outnumber the sessions.
package unhooked

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/org/llm-e2e-action/internal/text"
)

const (
	// A session's last output may be read this long after the session has closed.
	outputLag = 500 * time.Millisecond
	// No summary is longer than longestLine. The output is not read beyond mostKept runs and tasks.
	longestLine, mostKept = 1000, 10_000
)

// A Detector reads the output of one command. It is safe for concurrent use.
type Detector struct {
	sessions func() (runners []string, idle time.Duration)

	mu sync.Mutex
	// runs holds the runner that each run's last summary names.
	runs map[run]string
	// tasks holds Turborepo's tasks by the prefix of their lines, which is empty for the group that is being printed.
	tasks map[string]task
	// replayed is the runner of a summary that came from Turborepo's cache.
	replayed string
	serial   int
}

// A run is a kind of stretch of the output, and a number that tells it from the others of that kind.
type run struct {
	kind   string
	number int
}

type task struct {
	run
	replayed bool
}

// NewDetector starts a detector. sessions is the ledger's method of that name.
func NewDetector(sessions func() (runners []string, idle time.Duration)) *Detector {
	return &Detector{sessions: sessions, runs: map[run]string{}, tasks: map[string]task{}}
}

// Stream returns a writer for one of the command's two streams.
func (d *Detector) Stream() io.Writer { return &stream{detector: d} }

type stream struct {
	detector *Detector
	line     []byte
}

func (s *stream) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		s.line = append(s.line, piece[:min(len(piece), longestLine-len(s.line))]...)
		if piece[len(piece)-1] == '\n' {
			s.detector.read(s.line)
			s.line = s.line[:0]
		}
	}
	return len(data), nil
}

func plain(line []byte) string { return strings.TrimSpace(text.WithoutEscapes(string(line))) }

func (d *Detector) read(line []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.runs)+len(d.tasks) >= mostKept {
		return
	}
	d.serial++
	if bytes.HasPrefix(line, []byte(groupEnd)) {
		delete(d.tasks, "")
	}
	if bytes.Contains(line, []byte(taskClue)) {
		if match := taskStart().FindStringSubmatch(plain(line)); match != nil {
			d.tasks[match[1]] = task{run{"task", d.serial}, match[2] == "hit"}
		}
	}
	for _, s := range summaries {
		if bytes.Contains(line, []byte(s.clue)) && s.pattern().MatchString(plain(line)) {
			d.add(s.runner, plain(line))
			return
		}
	}
}

func (d *Detector) add(runner, line string) {
	prefix, _, _ := strings.Cut(line, " ")
	from, inTask := d.tasks[prefix]
	if !inTask {
		from, inTask = d.tasks[""]
	}
	sessions, idle := d.sessions()
	switch {
	case from.replayed:
		d.replayed = runner
	case inTask:
		d.runs[from.run] = runner
	case idle <= outputLag, runner == goTest && len(sessions) > 0 && sessions[len(sessions)-1] == goTest:
		// One go test prints a summary for each package, and a slow log can hold up the last of them for any time.
		d.runs[run{"session", len(sessions)}] = runner
	case runner == goTest:
		d.runs[run{"after a session", len(sessions)}] = runner
	default:
		d.runs[run{"line", d.serial}] = runner
	}
}

// Finding names a framework that ran without the hook, and the fix. It is empty if the output shows none.
func (d *Detector) Finding() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.replayed != "" {
		return "Turborepo replayed an earlier run of " + d.replayed + ` from its cache, so those tests did not run. ` +
			`Give the task "cache": false in turbo.json, or run turbo with --force.`
	}
	sessions, _ := d.sessions()
	if len(d.runs) <= len(sessions) {
		return ""
	}
	shown, hooked := map[string]int{}, map[string]int{}
	for _, runner := range d.runs {
		shown[runner]++
	}
	for _, runner := range sessions {
		hooked[runner]++
	}
	for _, s := range summaries {
		if shown[s.runner] <= hooked[s.runner] {
			continue
		}
		times := ""
		if hooked[s.runner] > 0 {
			times = fmt.Sprintf(" in %d of its %d runs", shown[s.runner]-hooked[s.runner], shown[s.runner])
		}
		return fmt.Sprintf("%s ran without llm-e2e's hook%s, so those tests were neither retried nor reported. %s "+
			"If that cannot be done, as in a container, run it in a step of its own with junit-input.",
			s.runner, times, fixes[s.runner])
	}
	return ""
}
