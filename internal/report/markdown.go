package report

import (
	"fmt"

	"github.com/org/llm-e2e-action/internal/result"
)

// SummaryLimit is the size for a job summary. GitHub drops one over 1 MiB whole.
const SummaryLimit = 1_000_000

// A Page is the place where Markdown will be shown.
type Page struct {
	// Limit is the most bytes that the page takes; 0 means [SummaryLimit].
	Limit int
	// RunURL and Commit, where known, go into the last line.
	RunURL string
	Commit string
}

// Markdown renders run for a comment or a job summary.
func Markdown(run result.Run, _ Page) string {
	v := newView(run)
	return fmt.Sprintf("### LLM e2e: %s\n**%s.**%s\n", v.counts(), v.retryRate(), v.retryCost())
}
