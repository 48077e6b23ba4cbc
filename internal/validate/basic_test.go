package validate

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/testutil/sharedtest"
)

func failures(check Check, s string) []Finding {
	return slices.DeleteFunc(check(context.Background(), Answer{Text: s}), func(f Finding) bool { return f.Passed })
}

func TestBasicAcceptsGoodAnswers(t *testing.T) {
	for _, s := range goodAnswers {
		if failed := failures(Basic(), s); len(failed) > 0 {
			t.Errorf("%s: %v", opening(s), failed)
		}
	}
}

func TestBasicNamesTheMemberThatFails(t *testing.T) {
	for name, answers := range brokenAnswers {
		for _, s := range answers {
			if failed := failures(Basic(), s); !slices.ContainsFunc(failed, func(f Finding) bool { return f.Name == name }) {
				t.Errorf("%s passed %s; failures: %v", opening(s), name, failed)
			}
		}
	}
}

// The answers in testdata were written for this project, and are model-labelled. Those marked as missed are broken
// answers that basic is known to pass.
func TestBasicOnEachKindOfAnswer(t *testing.T) {
	data, err := os.ReadFile("testdata/answers.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var row struct {
			Kind, Text string
			Missed     bool
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		failed := failures(Basic(), row.Text)
		if shouldPass := row.Kind == "good" || row.Missed; shouldPass != (len(failed) == 0) {
			t.Errorf("%s answer %s: should pass: %t; failures: %v", row.Kind, opening(row.Text), shouldPass, failed)
		}
	}
}

func TestOnlyATransportOrProviderErrorHasAKind(t *testing.T) {
	for s, want := range map[string]result.Kind{
		"Error: 429 Too Many Requests":                                                  result.RateLimit,
		"dial tcp 127.0.0.1:1: connect: connection refused":                             result.Connection,
		"{\n \"error\": {\n  \"code\": \"invalid_api_key\"}}":                           result.Auth,
		"<html><title>502 Bad Gateway</title></html>":                                   result.Server,
		"Traceback (most recent call last):\n  File \"a.py\", line 1\nTimeoutError: no": result.Timeout,
		"Error: undefined variable":                                                     "",
		"Error: unexpected end of JSON input":                                           "",
		"Our robot is napping after too many requests":                                  "",
	} {
		if failed := failures(NotError("robot is NAPPING"), s); len(failed) != 1 || failed[0].Kind != want {
			t.Errorf("%q: got %v, want one failure of kind %q", s, failed, want)
		}
	}
}

func TestRandomTextIsGibberish(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	row, key := 0, 0
	for name, next := range map[string]func() byte{
		"letters":    func() byte { return "abcdefghijklmnopqrstuvwxyz    "[random.IntN(30)] },
		"characters": func() byte { return byte(' ' + random.IntN(95)) },
		"bytes":      func() byte { return byte(random.IntN(256)) },
		"mash": func() byte {
			if random.IntN(12) == 0 {
				return ' '
			}
			if random.IntN(7) == 0 {
				row, key = random.IntN(3), random.IntN(10)
			}
			key = max(0, min(9, key+random.IntN(7)-3))
			return keyboardRows[row][key]
		},
	} {
		const samples = 500
		missed := 0
		for range samples {
			data := make([]byte, 60+random.IntN(300))
			for i := range data {
				data[i] = next()
			}
			if len(failures(NotGibberish(), string(data))) == 0 {
				missed++
			}
		}
		t.Logf("%s: missed %d of %d", name, missed, samples)
		if missed > samples/25 {
			t.Errorf("%s: over 4%% passed", name)
		}
	}
}

func corpus(tb testing.TB, name string) []string {
	tb.Helper()
	data, err := os.ReadFile(sharedtest.Path(tb, "outputs/"+name+".jsonl"))
	if err != nil {
		tb.Fatal(err)
	}
	var texts []string
	for line := range strings.Lines(string(data)) {
		var row struct{ Text string }
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			tb.Fatal(err)
		}
		texts = append(texts, row.Text)
	}
	return texts
}

func TestCorpus(t *testing.T) {
	rejected := func(check Check, name string) float64 {
		texts, n := corpus(t, name), 0
		for _, s := range texts {
			if len(failures(check, s)) > 0 {
				n++
			}
		}
		t.Logf("%s: rejected %d of %d", name, n, len(texts))
		return float64(n) / float64(len(texts))
	}
	if rejected(Basic(), "ok") > 0.005 {
		t.Error("basic rejects over 0.5% of good answers")
	}
	if rejected(Basic(), "bad") < 0.95 {
		t.Error("basic catches under 95% of broken answers")
	}
	if rejected(SentenceStructure(), "ok") > 0.01 {
		t.Error("sentence_structure rejects over 1% of good answers")
	}
}

func FuzzChecks(f *testing.F) {
	for _, s := range goodAnswers {
		f.Add(s)
	}
	for _, answers := range brokenAnswers {
		for _, s := range answers {
			f.Add(s)
		}
	}
	all := All(Basic(), SentenceStructure(), NotRefusal(), MinLength(9), NotContains("e"), Code("go"), Code("xml"), Code("python"),
		JSONSchema(`{"items": {"multipleOf": 3}, "uniqueItems": true, "maximum": 9, "required": ["a"]}`))
	f.Fuzz(func(t *testing.T, s string) {
		for _, found := range failures(all, s) {
			if found.Reason == "" || len(found.Reason) > reasonBytes || !utf8.ValidString(found.Reason) || strings.ContainsAny(found.Reason, "\r\n\x1b") {
				t.Errorf("%s: the reason is not one short line: %q", found.Name, found.Reason)
			}
		}
	})
}

// BenchmarkBasicCorpus takes each answer's median time, so that a busy machine does not make the percentile.
func BenchmarkBasicCorpus(b *testing.B) {
	texts, basic := slices.Concat(corpus(b, "ok"), corpus(b, "bad")), Basic()
	times := make([][]time.Duration, len(texts))
	for b.Loop() {
		for i, s := range texts {
			start := time.Now()
			basic(b.Context(), Answer{Text: s})
			times[i] = append(times[i], time.Since(start))
		}
	}
	var medians []time.Duration
	for _, runs := range times {
		slices.Sort(runs)
		medians = append(medians, runs[len(runs)/2])
	}
	slices.Sort(medians)
	for unit, percent := range map[string]int{"p50-µs": 50, "p99-µs": 99, "max-µs": 100} {
		b.ReportMetric(float64(medians[(len(medians)-1)*percent/100].Microseconds()), unit)
	}
}

func BenchmarkBasicSize(b *testing.B) {
	prose := numbered("Order %d left the dépôt, and should arrive soon.\n", 250_000)
	for _, shape := range []struct{ name, text string }{
		{"prose", prose},
		{"one_line", strings.ReplaceAll(prose, "\n", " ")},
		{"markup", numbered("<a [%d {{ `x` Ã© \"<|a|>\" User: \n```\n```\n", 300_000)},
		{"repeats", numbered(strings.Repeat("-", 60)+" %d\n", 200_000)},
	} {
		for i, size := range []string{"100kB", "1MB", "10MB"} {
			s := head(shape.text, []int{1e5, 1e6, 1e7}[i])
			b.Run(shape.name+"/"+size, func(b *testing.B) {
				b.SetBytes(int64(len(s)))
				for b.Loop() {
					failures(Basic(), s)
				}
			})
		}
	}
}
