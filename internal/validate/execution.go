package validate

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/org/llm-e2e-action/internal/result"
)

// An Execution is one run of an agent: the phase that it is in, and what it has said.
type Execution struct {
	Phase    string
	Messages []string
}

// A State is what the name of a phase means.
type State int

// Any phase that is not known to be an end is pending.
const (
	StatePending State = iota
	StateCompleted
	StateFailed
)

// StateOf reads a phase by its words, in any case and with any prefix: COMPLETED, EXECUTION_FAILED, PhaseSucceeded,
// canceled. A word for failure outranks one for success, as in COMPLETED_WITH_ERRORS.
func StateOf(phase string) State {
	words := phaseWords(phase)
	has := func(list string) bool {
		return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return slices.Contains(words, word) })
	}
	switch {
	case has("not non no never un retrying"):
		return StatePending
	case has("failed failure fail error errors errored cancelled canceled aborted terminated killed crashed expired " +
		"timeout timedout timed rejected incomplete unsuccessful"):
		return StateFailed
	case has("partial partially pending waiting awaiting running"):
		return StatePending
	case has("completed complete succeeded success successful done finished"):
		return StateCompleted
	}
	return StatePending
}

func phaseWords(phase string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range phase {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// LastMessage is the execution's answer, or empty if it has said nothing.
func (e Execution) LastMessage() string {
	if len(e.Messages) == 0 {
		return ""
	}
	return e.Messages[len(e.Messages)-1]
}

// AllMessages joins the messages into one text, with a blank line between them.
func (e Execution) AllMessages() string { return strings.Join(e.Messages, "\n\n") }

// Completed fails unless the phase means success.
func (e Execution) Completed() Finding {
	err := e.failure()
	if StateOf(e.Phase) == StatePending {
		err = fmt.Errorf("the phase is %q, not a completed one; wait for the execution to end", e.Phase)
	}
	return finding("completed", err)
}

// NotFailed fails, with kind server, an execution that failed or was cancelled.
func (e Execution) NotFailed() Finding { return finding("not_failed", e.failure()) }

// HasMessages fails an execution whose messages are all blank, or that has none.
func (e Execution) HasMessages() Finding {
	var err error
	if !slices.ContainsFunc(e.Messages, func(s string) bool { return strings.TrimFunc(s, isInvisible) != "" }) {
		err = fmt.Errorf("the execution said nothing, and its phase is %q", e.Phase)
	}
	return finding("has_messages", err)
}

func (e Execution) failure() error {
	if StateOf(e.Phase) != StateFailed {
		return nil
	}
	reason := fmt.Sprintf("the execution ended in phase %q", e.Phase)
	if last := e.LastMessage(); last != "" {
		reason += " after saying " + opening(last)
	}
	return systemError{result.Server, reason}
}
