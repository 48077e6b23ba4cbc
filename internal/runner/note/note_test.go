package note_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/note"
)

func read(notes ...note.Note) note.Note {
	var reader note.Reader
	for _, n := range notes {
		for _, value := range n.Values() {
			reader.Add(note.Key, value)
			reader.Add("owner", "someone else's attribute")
		}
	}
	return reader.Note
}

func answer(text string) note.Note {
	return note.Note{Observed: result.Observed{Answers: []string{text}}}
}

func TestNotesOfAnySizeFitAttributes(t *testing.T) {
	for size := range 1000 {
		n := answer(strings.Repeat("a", size) + "\n&日")
		for _, value := range n.Values() {
			if len(value) > 700 || strings.ContainsFunc(value, unicode.IsSpace) {
				t.Fatalf("size %d: go test would split or refuse %q", size, value)
			}
		}
		if diff := cmp.Diff(n, read(n)); diff != "" {
			t.Fatalf("size %d (-want +got):\n%s", size, diff)
		}
	}
}

func TestEachKindOfFailureIsKept(t *testing.T) {
	var reader note.Reader
	for _, kind := range []result.Kind{result.Assertion, result.Timeout, result.Assertion, result.Auth} {
		reader.Add(note.Key, note.Note{Failure: &note.Failure{Kind: kind}}.Values()[0])
	}
	if diff := cmp.Diff([]note.Failure{{Kind: result.Assertion}, {Kind: result.Timeout}, {Kind: result.Auth}}, reader.Failures); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestNotesAddUp(t *testing.T) {
	tokens := note.Note{Observed: result.Observed{Tokens: result.Tokens{Input: 2, Output: 1}}}
	got := read(note.Note{Adaptive: true}, note.Note{Parallel: true}, note.Note{Attempts: 4}, tokens, tokens,
		answer("a"), answer("a"), answer("b"))
	want := note.Note{
		Attempts: 4, Parallel: true,
		Observed: result.Observed{Answers: []string{"a", "b"}, Tokens: result.Tokens{Input: 4, Output: 2}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLongLoopKeepsItsLastAnswerAndItsFailure(t *testing.T) {
	var notes []note.Note
	for i := range 500 {
		n := answer(fmt.Sprint(i))
		n.Checks = []result.Check{{Name: "json", Passed: i < 499}}
		notes = append(notes, n)
	}
	got := read(notes...)
	if len(got.Answers) != 200 || got.Answers[199] != "499" || len(got.Checks) != 201 || got.Checks[200].Passed {
		t.Errorf("got %d answers and %d checks", len(got.Answers), len(got.Checks))
	}
}

func FuzzReaderRecoversFromAnyValue(f *testing.F) {
	for _, value := range []string{"", "!", "e30", "bnVsbA", "e30&"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		var reader note.Reader
		reader.Add(note.Key, strings.TrimRight(value, "&"))
		if reader.Add(note.Key, note.Note{Attempts: 7}.Values()[0]); reader.Attempts != 7 {
			t.Errorf("the note after %q was lost", value)
		}
	})
}
