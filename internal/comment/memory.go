package comment

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
)

// A Memory is what a comment keeps, out of sight, of the runs of its commit. It lets a job that is run again count the
// attempts before it. It holds no text. Later releases must still be able to read it.
type Memory struct {
	Runs []rememberedRun `json:"runs"`
	// Tests gives the passes, the failures and 1 if it failed its run, by [testKey].
	Tests map[string][3]int `json:"tests"`
	// Writer is the workflow run and its attempt.
	Writer string `json:"writer,omitempty"`
	// Step is the [Request.Step] that wrote it.
	Step string `json:"step,omitempty"`
}

type rememberedRun struct {
	// ID is a hash of the ids of the run's results.
	ID string `json:"id"`
	result.EarlierRun
}

// The limits of a memory. Past them it keeps the latest runs, and the tests that failed most.
const (
	mostRuns, mostTests, mostAttempts = 10, 200, 1000
	// maxMemory is the room for its line in a comment.
	maxMemory = 10 << 10
)

func shortHash(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:6])
}

func testKey(workflow, leg string, id result.TestID) string {
	return shortHash(workflow, leg, id.Suite, id.Name)
}

func runKey(run result.Run) string {
	if run.Merged != nil && run.ID == "" {
		return shortHash(slices.Sorted(slices.Values(run.Merged.Parts))...)
	}
	return shortHash(run.ID)
}

// Attempts returns a test's attempts in the remembered runs.
func (m Memory) Attempts(workflow, leg string, id result.TestID) result.EarlierAttempts {
	if len(m.Tests) == 0 {
		return result.EarlierAttempts{}
	}
	counts := m.Tests[testKey(workflow, leg, id)]
	bounded := func(n int) int { return min(max(n, 0), mostAttempts) }
	return result.EarlierAttempts{Passes: bounded(counts[0]), Failures: bounded(counts[1]), Failed: counts[2] == 1}
}

// Before returns the remembered runs, but for run itself, whose results may be reported a second time.
func (m Memory) Before(run result.Run) (earlier []result.EarlierRun) {
	for _, remembered := range m.without(run) {
		earlier = append(earlier, remembered.EarlierRun)
	}
	return earlier
}

func (m Memory) without(run result.Run) []rememberedRun {
	// Results from other tools have no ids, so nothing says that they are the same ones.
	id := runKey(run)
	return slices.DeleteFunc(slices.Clone(m.Runs), func(other rememberedRun) bool {
		return other.ID == id && id != shortHash("")
	})
}

// With returns the memory to keep after run. Each test brings its own earlier attempts, so a shard that was not run
// again is not counted twice.
func (m Memory) With(workflow string, run result.Run) Memory {
	totals := result.Count(run.Tests)
	summary := result.EarlierRun{Verdict: run.Verdict(), Passed: totals.Passed, Executed: totals.Executed()}
	type entry struct {
		key    string
		counts [3]int
	}
	var entries []entry
	for _, test := range run.Tests {
		if test.Found(result.Regressed) {
			summary.Regressed++
		}
		now := history.Count(test.Attempts)
		counts := [3]int{test.Earlier.Passes + now.Passes, test.Earlier.Failures + now.Failures}
		// A run that an outage stopped says nothing in the test's favour.
		if test.Status == result.Failed || test.Earlier.Failed && test.Status != result.Passed && test.Status != result.Flaky {
			counts[2] = 1
		}
		entries = append(entries, entry{testKey(workflow, cmp.Or(test.Leg, run.Leg), test.ID()), counts})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Or(b.counts[2]-a.counts[2], b.counts[1]-a.counts[1]) })
	runs := append(m.without(run), rememberedRun{runKey(run), summary})
	kept := Memory{Runs: runs[max(len(runs)-mostRuns, 0):], Tests: map[string][3]int{}}
	for _, e := range entries[:min(len(entries), mostTests)] {
		kept.Tests[e.key] = e.counts
	}
	// A test that this run lacks, as after a build error, keeps its counts.
	for key, counts := range m.Tests {
		if _, known := kept.Tests[key]; !known && len(kept.Tests) < mostTests {
			kept.Tests[key] = counts
		}
	}
	return kept
}

// line is empty for a memory without runs.
func (m Memory) line() string {
	data, err := json.Marshal(m)
	line := "<!-- llm-e2e memory=" + base64.StdEncoding.EncodeToString(data) + " -->\n"
	if err != nil || len(m.Runs) == 0 || len(line) > maxMemory {
		return ""
	}
	return line
}

// The memory is the second line, since the rest of a comment quotes model text.
var memoryPattern = regexp.MustCompile(`\A[^\n]*\n<!-- llm-e2e memory=([A-Za-z0-9+/=]+) -->`)

// parseMemory returns an empty memory for a comment that has none, or a damaged one.
func parseMemory(body string) (m Memory) {
	match := memoryPattern.FindStringSubmatch(body[:min(len(body), 2*maxMemory)])
	if match == nil {
		return Memory{}
	}
	if data, err := base64.StdEncoding.DecodeString(match[1]); err != nil || json.Unmarshal(data, &m) != nil {
		return Memory{}
	}
	m.Runs = m.Runs[max(len(m.Runs)-mostRuns, 0):]
	return m
}
