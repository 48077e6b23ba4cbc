package comment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/text"
)

// Steps that GitHub gives the same names share a key. Each of them keeps a comment of its own under that key, and the
// comments' memories say which step wrote which.

// replaced returns the comments that a step's new one takes the place of, oldest first. The others that have its key
// are its neighbours'.
func replaced(ours Memory, existing []sticky) []sticky {
	sameStep := func(s sticky) bool {
		return s.memory.Step == "" || s.memory.Step == ours.Step || ours.sameResults(s.memory)
	}
	// If several steps of this run look just like ours, nothing says which of them is being run again.
	lookalikes := len(filter(existing, func(s sticky) bool { return ours.sameRun(s.memory) && s.memory.Step == ours.Step }))
	free := filter(existing, func(s sticky) bool {
		return !ours.sameRun(s.memory) || ours.sameResults(s.memory) ||
			sameStep(s) && s.memory.Writer != ours.Writer && lookalikes == 1
	})
	if own := filter(free, sameStep); len(own) > 0 {
		return own
	}
	// Our step was edited since the last run, or this comment is a neighbour's, which will then make itself another.
	return free[:min(len(free), 1)]
}

// contested reports whether a neighbour may be choosing the same comment as our step at this moment.
func contested(ours Memory, taken []sticky) bool {
	return ours.Step != "" && ours.Writer != "" && (len(taken) > 1 || len(taken) == 1 && taken[0].memory.Step != ours.Step)
}

// sameRun reports whether steps of one workflow run wrote both memories, in any of its attempts.
func (m Memory) sameRun(other Memory) bool {
	run, _, known := strings.Cut(m.Writer, "/")
	return known && m.Step != "" && other.Step != "" && strings.HasPrefix(other.Writer, run+"/")
}

// sameResults reports whether both memories end in the same results, as when a reply was lost or a run is reported twice.
func (m Memory) sameResults(other Memory) bool {
	return len(m.Runs) > 0 && len(other.Runs) > 0 && m.Runs[len(m.Runs)-1] == other.Runs[len(other.Runs)-1]
}

// maxLabel is the room for a step's label in bytes.
const maxLabel = 300

func neighbourNote(label string) string {
	note := "\n\n_Several jobs or steps share this comment's name, so each keeps its own. Set `comment-key` to name them._"
	if label = strings.ReplaceAll(text.OneLine(label), "`", "'"); label != "" {
		note += fmt.Sprintf(" _This one is_ `%s`", text.Clip(label, maxLabel))
	}
	return note + "\n"
}

func filter(comments []sticky, keep func(sticky) bool) []sticky {
	return slices.DeleteFunc(slices.Clone(comments), func(s sticky) bool { return !keep(s) })
}
