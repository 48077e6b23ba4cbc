package dashboard

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/result"
)

// spelled is a history with the leg "e2e", and a run for each string of outcomes.
func spelled(t *testing.T, runs ...string) history.History {
	t.Helper()
	source := &history.Leg{Runs: make([]history.Run, len(runs))}
	for i, outcomes := range runs {
		if err := source.Runs[i].Outcomes.UnmarshalText([]byte(outcomes)); err != nil {
			t.Fatal(err)
		}
		for len(source.Tests) < len(source.Runs[i].Outcomes) {
			source.Tests = append(source.Tests, result.TestID{Name: fmt.Sprint("Test", len(source.Tests))})
		}
	}
	return history.History{Legs: map[string]*history.Leg{"e2e": source}}
}

var (
	notANumber = regexp.MustCompile(`NaN|Inf\b|ZgotmplZ|%!`)
	tagName    = regexp.MustCompile(`<([a-zA-Z0-9]+)`)
)

func render(t *testing.T, h history.History) string {
	t.Helper()
	var page strings.Builder
	if err := Write(&page, h); err != nil {
		t.Fatal(err)
	}
	if found := notANumber.FindString(page.String() + Summary(h, "e2e")); found != "" {
		t.Errorf("the output holds %q", found)
	}
	return page.String()
}

func wantAll(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing", want)
		}
	}
}

func TestSimulatedHistories(t *testing.T) {
	for runs, wants := range map[int][]string{
		0:   {"No runs yet"},
		1:   {"1 run on", "the only run", "needs 19 more runs"},
		3:   {"3 runs on", "of 126 tests run", "needs 17 more runs"},
		200: {"charts cover all 200", "of 2,100 tests run", `"trend">worse`, `"trend">better`, "Rate limit", "<code>contains_all</code>", "Costliest"},
	} {
		t.Run(fmt.Sprint(runs), func(t *testing.T) {
			h := simulate(runs, 42)
			page := render(t, h)
			keepPage(t, fmt.Sprint(runs, "-runs"), page)
			wantAll(t, page, wants...)
			if page != render(t, h) {
				t.Error("the same history gave two pages")
			}
		})
	}
}

func TestSamplesAreNotRetries(t *testing.T) {
	h := spelled(t, "P,Ppfp,Pfp,FPpp,FFFp,FFF,FE,E,S,,FFFFFFP,FS")
	l := newLeg("e2e", h.Legs["e2e"])
	if got, want := [4]int{l.Recent.Executed, l.Recent.Retried, l.Recent.Attempts, l.Recent.Samples}, [4]int{10, 6, 23, 8}; got != want {
		t.Errorf("executed, retried, attempts and samples are %v, want %v", got, want)
	}
	var got []string
	for _, b := range l.PassedOn() {
		got = append(got, b.Label+" "+b.Value)
	}
	want := []string{
		"Attempt 1 3 · 30%", "Attempt 2 1 · 10%", "Attempt 3 0 · 0%", "Attempt 4 0 · 0%", "Attempt 5 or later 1 · 10%",
		"Only on a sample of the gate 1 · 10%", "Never: failed assertions 2 · 20%", "Never: a system error 2 · 20%",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTrends(t *testing.T) {
	times := func(n int, outcomes ...string) []string { return slices.Repeat(outcomes, n) }
	for want, runs := range map[string][]string{
		"worse":             slices.Concat(times(60, "P"), times(20, "FFP")),
		"better":            slices.Concat(times(10, "FFP"), times(10, "P")),
		"no clear change":   slices.Concat(times(60, "P"), times(1, "FP")),
		"needs 1 more run":  slices.Concat(times(10, "P"), times(9, "FFF")),
		"needs 5 more runs": times(15, "FP", "E", "S", ""),
	} {
		if got := newLeg("", spelled(t, runs...).Legs["e2e"]).MostRetried()[0].Trend().Label(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestChartGeometry(t *testing.T) {
	source := spelled(t, "P,P,P,P,P", "FP,P,P,P,P", "S", "FP,FP,P,P,P").Legs["e2e"]
	c := newLeg("", source).RetryChart()
	if got, want := fmt.Sprint(c.Ticks, c.Line), "[40% 20% 0%]M125 1000L375 500L875 0"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	source.Runs[0].Tokens, source.Runs[1].Tokens = []int{2000}, []int{900}
	source.Runs = source.Runs[:2]
	source.Runs[1].Shards, source.Runs[1].ShardCount = []int{1}, 2
	if got, want := newLeg("", source).TokensChart().Dots, "M250 0h0"; got != want {
		t.Errorf("with a shard missing, got the dots %q, want %q", got, want)
	}
}

func TestSummary(t *testing.T) {
	h := spelled(t, "P,P,P", "FP,P,Pfp", "FFF,FP,P")
	want := "\n#### History: the last 3 runs\n\n" +
		"Retry rate, oldest run first: `▁▅█` highest 67%, latest 67%\n\n" +
		"**3 of 9 tests run were retried (33%)** · 6 passed on attempt 1 · 1 never passed · 1.44 attempts on average\n\n" +
		"| Most retried | Retried in | Attempts passed | 95% interval | Trend |\n|---|---|---|---|---|\n" +
		"| `Test0` | 2 of 3 runs | 2 of 6 | 9–71% | needs 17 more runs |\n" +
		"| `Test1` | 1 of 3 runs | 3 of 4 | 30–96% | needs 17 more runs |\n"
	if diff := cmp.Diff(want, Summary(h, "e2e")); diff != "" {
		t.Error(diff)
	}
	if got := Summary(h, "another leg") + Summary(history.History{}, "e2e"); got != "" {
		t.Errorf("without runs, got %q", got)
	}
}

func TestCostIsShownOnlyWhereItIsKnown(t *testing.T) {
	h := spelled(t, "P,P", "P,P", "P,P")
	runs := h.Legs["e2e"].Runs
	micro := func(n int64) *int64 { return &n }
	runs[1].Spending = &history.Spending{Calls: 3, OtherTokens: 700, Unpriced: 3}
	page := render(t, h)
	if wantAll(t, page, "<td>700</td>", "<td>unknown</td>", "700 in the latest"); strings.Contains(page+Summary(h, "e2e"), "$") {
		t.Error("a history without a cost shows one")
	}
	runs[2].Spending = &history.Spending{Calls: 3, Microdollars: micro(400_000), Unpriced: 1}
	runs[2].Microdollars = []*int64{nil, micro(250_000)}
	wantAll(t, render(t, h), "<h3>Cost</h3>", "From $0.40 to $0.40 over 1 run", "<td>at least $0.40</td>", "lower bounds", ">$0.25<")
	wantAll(t, Summary(h, "e2e"), "cost at least $0.40 a run, over 1 run with a known cost. The costliest test is `Test1`, at $0.25.")
}

func TestNamesStayText(t *testing.T) {
	const markup = "\"'><img src=x></code></title></svg><script>x</script> | `[a](b)` @someone\n# \u202e\x1b[31m"
	named := func(name string) history.History {
		h := simulate(3, 42)
		source := h.Legs["e2e"]
		for i := range source.Tests {
			source.Tests[i] = result.TestID{Suite: name, Name: name}
		}
		for i := range source.Runs {
			source.Runs[i].Branch, source.Runs[i].Commit, source.Runs[i].Reasons = name, name, map[int][]string{0: {name}}
		}
		h.Legs[name] = source
		return h
	}
	tags := func(h history.History) []string {
		var summary bytes.Buffer
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(Summary(h, "e2e")), &summary); err != nil {
			t.Fatal(err)
		}
		return tagName.FindAllString(render(t, h)+summary.String(), -1)
	}
	plain := tags(named("plain"))
	for _, name := range []string{markup, strings.Repeat("|", 1e4), strings.Repeat("@a`", 1e4)} {
		h := named(name)
		if !slices.Equal(plain, tags(h)) {
			t.Errorf("the name %.80q changed the elements", name)
		}
		summary := Summary(h, "e2e")
		if len(summary) >= 8000 || strings.Contains(summary, "@someone") || strings.ContainsAny(render(t, h)+summary, "\u202e\x1b") {
			t.Errorf("the name %.80q got through, in %d bytes of summary", name, len(summary))
		}
	}
	keepPage(t, "odd-names", render(t, named(markup+strings.Repeat("long", 99))))
}

func TestThePolicyAllowsOnlyTheStyleSheet(t *testing.T) {
	page := render(t, simulate(3, 42))
	hash := sha256.Sum256([]byte(regexp.MustCompile(`(?s)<style>(.*)</style>`).FindStringSubmatch(page)[1]))
	wantAll(t, html.UnescapeString(page), "default-src 'none'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"'")
	if found := regexp.MustCompile(`<script|<link| src=| style=|url\(|https?:|href="[^#]`).FindString(page); found != "" {
		t.Errorf("the page holds %q", found)
	}
}

func TestThePageDoesNotGrowWithTheSuite(t *testing.T) {
	if small, large := len(render(t, simulate(3, 200))), len(render(t, simulate(3, 5000))); large > small*11/10 {
		t.Errorf("%d bytes for 200 tests, and %d for 5,000", small, large)
	}
}

func FuzzAnyValidHistoryIsShown(f *testing.F) {
	for _, runs := range []string{
		``, `{}`, `{"outcomes":"S"}`, `{"outcomes":"EE,s"}`, `{"outcomes":"p","reasons":{"0":[""]}}`,
		`{"outcomes":"P,P","microdollars":[-5,9223372036854775807],"model_calls":{"other_tokens":-1,"microdollars":9223372036854775807}}`,
		`{"outcomes":"P","microdollars":[null,1]},{"shard_count":2,"model_calls":{"microdollars":1}}`,
		`{"outcomes":"P","milliseconds":[5],"tokens":[5],"shard_count":2}`,
		`{"outcomes":"FP,P","milliseconds":[-5,9223372036854775807],"tokens":[9223372036854775807,9223372036854775807]}`,
	} {
		f.Add(`{"version":1,"legs":{"e2e":{"tests":[{},{}],"runs":[` + runs + `]}}}`)
	}
	f.Fuzz(func(t *testing.T, data string) {
		if h, err := history.Parse([]byte(data)); err == nil && !notANumber.MatchString(data) {
			wantAll(t, render(t, h), "</html>")
		}
	})
}

func BenchmarkFullWindowOf5000Tests(b *testing.B) {
	h := simulate(history.Window, 5000)
	b.Run("page", func(b *testing.B) {
		var page bytes.Buffer
		for b.Loop() {
			page.Reset()
			if err := Write(&page, h); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(page.Len()), "bytes")
	})
	b.Run("summary", func(b *testing.B) {
		for b.Loop() {
			_, _ = io.WriteString(io.Discard, Summary(h, "e2e"))
		}
	})
}
