package history

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
)

// Attempts spells one test's attempts in order: P passed, F failed, E errored,
// S skipped. The gate's samples are in lower case. It is empty if the test was absent.
type Attempts string

// Outcomes is the column of attempts. In JSON it is one string, with commas between the tests.
type Outcomes []Attempts

// MarshalText implements [encoding.TextMarshaler].
func (o Outcomes) MarshalText() ([]byte, error) {
	var joined []byte
	for _, attempts := range o {
		joined = append(append(joined, attempts...), ',')
	}
	return bytes.TrimRight(joined, ","), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (o *Outcomes) UnmarshalText(data []byte) error {
	joined := string(data)
	if rest := strings.TrimLeft(joined, "PFESpfes,"); rest != "" {
		return fmt.Errorf("%q is not an outcome", rest[:1])
	}
	*o = make(Outcomes, 0, strings.Count(joined, ",")+1)
	for attempts := range strings.SplitSeq(joined, ",") {
		*o = append(*o, Attempts(attempts))
	}
	if joined == "" {
		*o = nil
	}
	return nil
}

// Spell returns the letters of a test's attempts.
func Spell(attempts []result.Attempt) Attempts {
	var letters strings.Builder
	for _, attempt := range attempts {
		letter := string(attempt.Outcome[:1])
		if !attempt.Sample {
			letter = strings.ToUpper(letter)
		}
		letters.WriteString(letter)
	}
	return Attempts(letters.String())
}

// Assertions returns a P for each attempt that passed and an F for each that failed, samples included.
func (a Attempts) Assertions() string {
	return strings.NewReplacer("E", "", "S", "").Replace(strings.ToUpper(string(a)))
}

func (a Attempts) count(letter byte) (n int) {
	for i := range len(a) {
		if a[i] == letter || a[i] == letter+'a'-'A' {
			n++
		}
	}
	return n
}

// Counts are what the attempts say of the test's pass rate. They count no run if they say nothing.
func (a Attempts) Counts() Counts {
	passes, failures := a.count('P'), a.count('F')
	return Counts{Runs: min(passes+failures, 1), Passes: passes, Failures: failures}
}

// Executed reports whether the test was there and not skipped.
func (a Attempts) Executed() bool { return a != "" && a != "S" }

// Retried reports whether the test ran again after failing.
func (a Attempts) Retried() bool {
	first := strings.IndexAny(string(a), "FE")
	return first >= 0 && strings.ContainsAny(string(a[first+1:]), "PFES")
}

// Counts pool a test's attempts. Passes over attempts is unbiased however the runs stopped retrying, which the share
// of green runs is not. System errors say nothing of the model, and are left out.
type Counts struct {
	Runs     int `json:"runs"`
	Passes   int `json:"passes"`
	Failures int `json:"failures"`
}

// Count returns the counts of one run.
func Count(attempts []result.Attempt) Counts {
	counts := Counts{Runs: 1}
	for _, attempt := range attempts {
		switch attempt.Outcome {
		case result.OutcomePassed:
			counts.Passes++
		case result.OutcomeFailed:
			counts.Failures++
		}
	}
	return counts
}

// Plus pools two counts.
func (c Counts) Plus(more Counts) Counts {
	return Counts{c.Runs + more.Runs, c.Passes + more.Passes, c.Failures + more.Failures}
}

// Minus takes back what [Counts.Plus] added.
func (c Counts) Minus(less Counts) Counts {
	return Counts{c.Runs - less.Runs, c.Passes - less.Passes, c.Failures - less.Failures}
}

// Attempts is the number of attempts that were counted.
func (c Counts) Attempts() int { return c.Passes + c.Failures }

// Rate is the pass rate, or 0 without attempts.
func (c Counts) Rate() float64 { return float64(c.Passes) / float64(max(c.Attempts(), 1)) }
