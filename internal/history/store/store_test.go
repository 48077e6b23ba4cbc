package store_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/history/store"
	"github.com/org/llm-e2e-action/internal/result"
)

const writers, runsEach = 8, 3

// adding is the change that records a run, as the command makes it.
func adding(id string) func([]byte) ([]byte, error) {
	return func(old []byte) ([]byte, error) {
		h, err := history.Parse(old)
		if err != nil {
			return nil, err
		}
		test := result.Test{Name: "TestRefund", Attempts: []result.Attempt{{Outcome: result.OutcomePassed}}}
		h.Add(result.Run{ID: id, Leg: "e2e", Tests: []result.Test{test}}, history.Origin{Recorded: time.Unix(1e9, 0)})
		return h.Bytes()
	}
}

func runsOf(writer string) (ids []string) {
	for run := range runsEach {
		ids = append(ids, fmt.Sprintf("%s.%d", writer, run))
	}
	return ids
}

// recorded returns the ids of the runs in s, sorted.
func recorded(t *testing.T, s store.Store) (ids []string) {
	t.Helper()
	data, err := s.Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	h, err := history.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	for _, run := range h.Legs["e2e"].Runs {
		ids = append(ids, run.Parts...)
	}
	slices.Sort(ids)
	return ids
}

func wantRecorded(t *testing.T, s store.Store, want ...string) {
	t.Helper()
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), recorded(t, s)); diff != "" {
		t.Errorf("recorded runs (-want +got):\n%s", diff)
	}
}

func record(t *testing.T, s store.Store, id string) {
	t.Helper()
	if err := s.Update(t.Context(), adding(id)); err != nil {
		t.Errorf("record %s: %v", id, err)
	}
}
