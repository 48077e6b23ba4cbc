package report

import (
	"cmp"
	"fmt"
	"slices"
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
	// IsComment keeps a clean run to two lines. The job summary has its figures and calls in folds.
	IsComment bool
	// OnBase says that the run is one of the default branch, where there is nothing to merge.
	OnBase bool
}

const shortenedNote = "\n> [!NOTE]\n> This report was shortened to fit. `result.json` and `junit.xml` have the rest.\n"

// Markdown renders run as GitHub-flavoured Markdown for a comment or a job summary. The first two lines give the
// verdict and the retry rate. What else is in view says whether to merge, whether the change is the cause, and what the
// model said. To keep within page.Limit it drops folded detail, then shortens reasons, then drops failures, and says so.
func Markdown(run result.Run, page Page) string {
	v := newView(run)
	limit, answer, notices := cmp.Or(page.Limit, SummaryLimit), v.answer(), v.notices(asCode(60))
	clean := answer == "" && len(notices) == 0
	verdictIcon := icon(v.Verdict())
	if v.passedWithDoubt() {
		// A reviewer may merge on a tick alone.
		verdictIcon = "🟡"
	}
	if page.OnBase {
		answer = ""
	}
	head, foot := headline(v, page, verdictIcon)+paragraph(append([]string{answer}, notices...)...), footer(v, page)

	// Each tier gets the room that those before it leave, so that the calls of tests that passed never crowd out those of
	// one that failed.
	open, folded := v.findingSections()
	legs, legFigures := v.legSections()
	tiers := [][]section{
		slices.Concat([]section{gatesSection(v), problemsSection(v)}, open, []section{legs, passesSection(v)}),
		append(folded, newTestsSection(v), sideBySideSection(v), slowerSection(v), attemptsSection(v), runCallsSection(v),
			problemOutputSection(v), warningsSection(v), reproduceSection(v)),
	}
	background := []section{passedCallsSection(v), spendingSection(v), legFigures, figuresSection(v)}
	if clean {
		if foot = ""; page.IsComment {
			tiers, background = [][]section{{legs}, {slowerSection(v), warningsSection(v)}}, nil
		}
	}
	budget := limit - len(head) - len(foot) - len(shortenedNote)
	if budget < 0 {
		return wholeLines(head, limit)
	}
	body, lost := "", lostNothing
	for _, sections := range tiers {
		if lost != lostItems {
			part, partLost := share(sections, budget-len(body))
			body, lost = body+part, max(lost, partLost)
		}
	}
	if lost != lostItems {
		part, partLost := shareOneFold(background, "📊 More details and figures", budget-len(body))
		body, lost = body+part, max(lost, partLost)
	}
	if lost != lostNothing {
		foot = shortenedNote + foot
	}
	return head + body + foot
}

// paragraph joins the sentences that are not empty.
func paragraph(sentences ...string) string {
	if joined := strings.Join(present(sentences...), " "); joined != "" {
		return "\n" + joined + "\n"
	}
	return ""
}

func present(texts ...string) []string {
	return slices.DeleteFunc(texts, func(s string) bool { return s == "" })
}

// wholeLines returns the leading lines of s that fit in limit bytes.
func wholeLines(s string, limit int) string {
	return s[:1+strings.LastIndexByte(s[:max(0, min(limit, len(s)))], '\n')]
}

func headline(v view, page Page, verdictIcon string) string {
	rate := "**" + v.retryRate() + ".**"
	if usual := v.usualRetryRate(asCode(60)); usual != "" {
		rate = "**" + v.retryRate() + "**" + usual + "."
	}
	return fmt.Sprintf("### %s LLM e2e%s: %s\n%s\n", verdictIcon, v.part(page)+v.replayMark(), v.counts(),
		rate+v.spending(asCode(modelBytes)))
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

var (
	commitHash = lazy.Compile(`^[0-9a-fA-F]{7,64}$`)
	plainURL   = lazy.Compile(`^https?://[\w.:/%?=#~+-]{1,500}$`)
)

func footer(v view, page Page) string {
	var parts []string
	if v.lacksAnswers() {
		parts = append(parts, "To see what the model said, set `model-calls: record`")
	}
	if commitHash().MatchString(page.Commit) {
		parts = append(parts, "Commit `"+page.Commit[:7]+"`")
	}
	attempts := v.totals.Attempts
	for _, test := range testsOf(v.having(inQuarantine)) {
		attempts += len(test.Attempts)
	}
	if attempts > 0 && v.Seconds > 0 {
		parts = append(parts, text.Count(attempts, "attempt")+" in "+text.Seconds(v.Seconds))
	}
	if plainURL().MatchString(page.RunURL) {
		parts = append(parts, "[Full log]("+page.RunURL+")")
	}
	if len(parts) == 0 {
		return ""
	}
	return "\n<sub>" + strings.Join(parts, " · ") + "</sub>\n"
}
