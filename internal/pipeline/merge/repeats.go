package merge

import (
	"bytes"
	"slices"

	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/result"
)

// sameRun reports whether two results are copies. An id alone does not show that, since a file may have been edited.
func sameRun(a, b result.Run) bool {
	return a.ID == b.ID && a.Leg == b.Leg && a.Shard == b.Shard && a.Verdict() == b.Verdict() && sameTests(a.Tests, b.Tests)
}

func sameTests(a, b []result.Test) bool {
	return slices.EqualFunc(a, b, func(a, b result.Test) bool { return a.ID() == b.ID() && a.Status == b.Status })
}

// isJUnitOf reports whether data is the JUnit form of run, as this release or another one writes it.
func isJUnitOf(data []byte, run result.Run) bool {
	var written bytes.Buffer
	if junit.Write(&written, run, junit.Annotated) != nil {
		return false
	}
	if bytes.Equal(data, written.Bytes()) {
		return true
	}
	got, err := junit.Read(bytes.NewReader(data))
	if err != nil {
		return false
	}
	want, err := junit.Read(&written)
	return err == nil && sameTests(got, want)
}

// withoutRepeatedMerges leaves out each earlier merge whose parts are all here themselves. A red one may have a reason
// of its own, so it stays, unless it is the report that this one replaces.
func withoutRepeatedMerges(parts []Part) []Part {
	present := map[string]bool{}
	for _, part := range parts {
		present[part.ID] = present[part.ID] || part.Merged == nil
	}
	return slices.DeleteFunc(parts, func(part Part) bool {
		return part.Merged != nil && len(part.Merged.Parts) > 0 && (part.earlier || part.Verdict() == result.Passed) &&
			!slices.ContainsFunc(part.Merged.Parts, func(id string) bool { return !present[id] })
	})
}
