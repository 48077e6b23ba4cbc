package classify_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/testutil/sharedtest"
)

func collect(output string) []classify.Entry {
	var collector classify.GoOutput
	for line := range strings.SplitSeq(output, "\n") {
		collector.Add(line, classify.LevelUnknown)
	}
	return collector.Entries()
}

// printed is message as t.Log and t.Error print it.
func printed(message string) string {
	return "    a_test.go:7: " + strings.ReplaceAll(message, "\n", "\n        ") + "\n"
}

func testify(failure string) string {
	return "\n\tError Trace:\t/app/a_test.go:7\n\tError:      \t" + strings.ReplaceAll(failure, "\n", "\n\t            \t") + "\n\tTest:       \tTestA"
}

type labelled struct {
	ID, Runner, Message, Label, Cause string
	RaisedBy                          string `json:"raised_by"`
	Contested                         bool
}

// labelledFailures returns the model-labelled failures that are not contested.
func labelledFailures(t *testing.T) []labelled {
	t.Helper()
	data, err := os.ReadFile(sharedtest.Path(t, "failures.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var rows []labelled
	for line := range strings.Lines(string(data)) {
		var row labelled
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		if !row.Contested {
			rows = append(rows, row)
		}
	}
	return rows
}

func TestLabelledFailures(t *testing.T) {
	var right, total, endedBinary int
	for _, row := range labelledFailures(t) {
		if row.Runner != "go" {
			continue
		}
		entries := collect(row.Message)
		if len(entries) == 0 {
			endedBinary++
			continue
		}
		total++
		if cause := ofGo(entries); (cause.Kind == result.Assertion) == (row.Label == "assertion") {
			right++
		} else {
			t.Logf("%s is labelled %s: %+v", row.ID, row.Label, cause)
		}
	}
	t.Logf("%d of %d right; %d more ended the test binary, which the runner judges", right, total, endedBinary)
	if total == 0 || right*10 < total*9 {
		t.Error("under 90% are retried exactly when they are assertions")
	}
}

func TestWhichEntryDecides(t *testing.T) {
	const refused, wrong = "dial tcp 127.0.0.1:1: connection refused", "answer = Lyon, want Paris"
	log := func(text string) classify.Entry { return classify.Entry{Text: text, Level: classify.LevelLog} }
	fail := func(text string) classify.Entry { return classify.Entry{Text: text, Level: classify.LevelError} }
	either := func(text string) classify.Entry { return classify.Entry{Text: text} }
	type entries = []classify.Entry
	for name, c := range map[string]struct {
		entries entries
		want    string
	}{
		"nothing printed":            {nil, "assertion no_message"},
		"logged errors":              {entries{log(refused), fail(wrong), log(refused)}, "assertion plain"},
		"perhaps only logged":        {entries{either(refused), either(wrong)}, "assertion plain"},
		"perhaps logged, then check": {entries{either(refused), either(testify("Should be true"))}, "assertion value_check"},
		"perhaps raised last":        {entries{either(testify("Should be true")), either(refused), log("done")}, "connection error_text"},
		"error, then assertion":      {entries{fail(refused), fail(wrong)}, "connection error_text"},
		"assertion, then error":      {entries{fail(wrong), fail(refused)}, "connection error_text"},
		"race after an error":        {entries{fail(refused), either("race detected during execution of test")}, "race race"},
		"logged panic":               {entries{log("test panicked: no"), fail(wrong)}, "assertion plain"},
		"log and FailNow":            {entries{log(refused)}, "connection last_log"},
		"cause of a wait":            {entries{log(refused), fail(testify("Condition never satisfied"))}, "connection eventually"},
		"Fatal on the parent":        {entries{fail("test executed panic(nil) or runtime.Goexit: subtest may have called FailNow on a parent test")}, "assertion parent"},
	} {
		if v := ofGo(c.entries); string(v.Kind)+" "+v.Rule != c.want {
			t.Errorf("%s: got %+v, want %s", name, v, c.want)
		}
	}
}

func TestMessages(t *testing.T) {
	for message, want := range map[string]string{
		testify("Not equal: \nexpected: \"a\"\nactual  : \"b\"\n\nDiff:\n-a\n+b") + "\n\tMessages:   \tcity":              `Not equal: expected "a", actual "b" (city)`,
		testify("Received unexpected error:\nboom"):                                                                       "boom",
		"\nExpected\n    <string>: Lyon\nto contain substring\n    <string>: Paris":                                       "Expected Lyon to contain substring Paris",
		"\nUnexpected error:\n    <*errors.errorString | 0xc0>: \n    boom\n    {\n        s: \"boom\",\n    }\noccurred": "boom",
	} {
		if got := ofGo(collect(printed(message))); got.Message != want || got.File != "a_test.go" || got.Line != 7 {
			t.Errorf("got %+v, want message %q", got, want)
		}
	}
}

func TestEntries(t *testing.T) {
	got := collect("raw.go:1: stdout\n" + printed("said:\nb_test.go:9: 429\n    c.go:1: x") + "    see b.go:3: here\n" +
		"    /my app/b_test.go:8: full\r\n    C:/my app/c_test.go:9:\n")
	want := []classify.Entry{
		{File: "a_test.go", Line: 7, Text: "said:\nb_test.go:9: 429\n    c.go:1: x"},
		{File: "/my app/b_test.go", Line: 8, Text: "full"},
		{File: "C:/my app/c_test.go", Line: 9},
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestHugeOperandKeepsTrailingFields(t *testing.T) {
	for _, operand := range []string{strings.Repeat("é", 1<<18), strings.Repeat("line\n", 1<<15)} {
		entries := collect(printed(testify(`"`+operand+`" does not contain "Paris"`) + "\n\tMessages:   \tcapital"))
		if size := len(entries[0].Text); size > 17<<10 || !utf8.ValidString(entries[0].Text) {
			t.Errorf("kept %d bytes, or cut a character", size)
		}
		if got := ofGo(entries).Message; !strings.HasSuffix(got, `does not contain "Paris" (capital)`) {
			t.Errorf("message = %q", got)
		}
	}
}

func TestSystemErrorSurvivesAFlood(t *testing.T) {
	flood := strings.Repeat(printed(testify("Should be true")), 300)
	entries := collect(flood + printed(testify("Received unexpected error:\nunexpected EOF")) + flood)
	if got := ofGo(entries); got.Kind != result.Connection || len(entries) > 200 {
		t.Errorf("got %+v from %d entries", got, len(entries))
	}
	logs := strings.Repeat(printed("token"), 300)
	if entries := collect(logs + "    a_test.go:9: rare\n" + logs); !strings.Contains(fmt.Sprint(entries), "rare") {
		t.Error("the only entry from its line was dropped")
	}
}

func FuzzCauses(f *testing.F) {
	for _, list := range exceptions {
		f.Add(list[len(list)/2].Message)
	}
	for _, list := range reports {
		f.Add(list[len(list)/2].Body)
	}
	for _, messages := range failures {
		f.Add(printed(messages[0]) + printed(messages[len(messages)-1]))
	}
	f.Fuzz(func(t *testing.T, output string) {
		for _, v := range []result.Attempt{
			ofGo(collect(output + "\n" + printed(output))),
			ofRaised([]exception{check(output, raised("Error", output))}),
			ofReport(report{Message: output, Body: output}),
		} {
			if !v.Kind.Valid() || v.Rule == "" || v.Message == "" || len(v.Message) > 500 || strings.Contains(v.Message, "\n") || !utf8.ValidString(v.Message) {
				t.Errorf("malformed cause %+v", v)
			}
		}
	})
}

func BenchmarkAdd(b *testing.B) {
	line := "    a_test.go:7: " + strings.Repeat("token ", 16)
	var collector classify.GoOutput
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		collector.Add(line, classify.LevelUnknown)
	}
}
