package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// SummaryLimit is the size for a job summary. GitHub drops one over 1 MiB whole.
const SummaryLimit = 1_000_000

// A Page is the place where Markdown will be shown.
type Page struct {
	// Limit is the most bytes that the page takes; 0 means [SummaryLimit].
	Limit int
	// RunURL and Commit go into the last line, if they are a URL and a commit's hash.
	RunURL string
	Commit string
	// Job is the workflow's job. A leg of that name needs no label.
	Job string
}

// The sections of a page, in order. Open ones say why the run is red; folded ones get the room that is left,
// and spare ones what those leave, so that the calls of tests that passed never crowd out those of one that failed.
var (
	openSections = []func(view) section{
		gatesSection, problemsSection, vanishedSection, failuresSection, errorsSection, passedButRegressedSection,
		newTestsSection, legsSection,
	}
	foldedSections = []func(view) section{
		flakySection, quarantineSection, sideBySideSection, slowerSection, attemptsSection, runCallsSection,
		problemOutputSection, warningsSection, reproduceSection,
	}
	spareSections = []func(view) section{spendingSection, passedCallsSection}
)

const shortenedNote = "\n> [!NOTE]\n> This report was shortened to fit. `result.json` and `junit.xml` have the rest.\n"

// Markdown renders run as GitHub-flavoured Markdown for a comment or a job summary. The first two lines give the
// verdict and the retry rate. To keep within page.Limit it drops folded detail, then shortens reasons, then drops
// failures, and says so.
func Markdown(run result.Run, page Page) string {
	v := newView(run)
	limit := cmp.Or(page.Limit, SummaryLimit)
	head := headline(v, page) + noticeLines(v) + passesLine(v) + causesLine(v) + missingRunsLine(v) + suiteRegressedLine(v)
	foot := usageLines(v) + footer(v, page)
	budget := limit - len(head) - len(foot) - len(shortenedNote)
	if budget < 0 {
		return wholeLines(head, limit)
	}
	body, lost := "", lostNothing
	for _, builders := range [][]func(view) section{openSections, foldedSections, spareSections} {
		if lost != lostItems {
			part, partLost := share(build(v, builders), budget-len(body))
			body, lost = body+part, max(lost, partLost)
		}
	}
	if lost != lostNothing {
		foot = shortenedNote + foot
	}
	return head + body + foot
}

// wholeLines returns the leading lines of s that fit in limit bytes.
func wholeLines(s string, limit int) string {
	return s[:1+strings.LastIndexByte(s[:max(0, min(limit, len(s)))], '\n')]
}

func build(v view, builders []func(view) section) []section {
	sections := make([]section, len(builders))
	for i, builder := range builders {
		sections[i] = builder(v)
	}
	return sections
}

func headline(v view, page Page) string {
	rate := "**" + v.retryRate() + ".**"
	if usual := v.usualRetryRate(); usual != "" {
		rate = "**" + v.retryRate() + "**" + usual + "."
	}
	return fmt.Sprintf("### %s LLM e2e%s: %s\n%s\n", icon(v.Verdict()), v.part(page)+v.replayMark(), v.counts(),
		rate+v.retryCost()+v.spending(asCode(modelBytes)))
}

// part tells the comments of a matrix's legs and shards apart.
func (v view) part(page Page) (label string) {
	if v.Leg != "" && v.Leg != page.Job {
		label = " " + code(v.Leg, 100)
	}
	if v.Shard.Count > 0 {
		label += " shard " + v.Shard.String()
	}
	return label
}

func icon(status result.Status) string {
	switch status {
	case result.Passed:
		return "✅"
	case result.Flaky:
		return "🔁"
	case result.Failed:
		return "❌"
	case result.Skipped:
		return "🚧"
	}
	return "⚠️"
}

func passesLine(v view) string {
	if passes := v.passesByAttempt("**"); passes != "" {
		return "\n" + passes + "\n"
	}
	return ""
}

var (
	commitHash = lazy.Compile(`^[0-9a-fA-F]{7,64}$`)
	plainURL   = lazy.Compile(`^https?://[\w.:/%?=#~+-]{1,500}$`)
)

func footer(v view, page Page) string {
	var parts []string
	if commitHash().MatchString(page.Commit) {
		parts = append(parts, "Commit `"+page.Commit[:7]+"`")
	}
	if v.totals.Attempts > 0 && v.Seconds > 0 {
		parts = append(parts, text.Count(v.totals.Attempts, "attempt")+" in "+text.Seconds(v.Seconds))
	}
	if plainURL().MatchString(page.RunURL) {
		parts = append(parts, "[Full log]("+page.RunURL+")")
	}
	if len(parts) == 0 {
		return ""
	}
	return "\n<sub>" + strings.Join(parts, " · ") + "</sub>\n"
}
