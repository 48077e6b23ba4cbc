package result

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestVersion1StillOpensWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	run, err := Decode(stored)
	if err != nil {
		t.Fatal(err)
	}
	var written bytes.Buffer
	var want, got any
	if Encode(&written, run) != nil || json.Unmarshal(stored, &want) != nil || json.Unmarshal(written.Bytes(), &got) != nil {
		t.Fatal("could not write it again")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzDecodeKeepsTheVerdict(f *testing.F) {
	stored, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(stored)
	f.Add([]byte(`{"version": 1, "verdict": "passed", "tests": [{"status": "flaky", "attempts": [{"outcome": "failed"}, {"outcome": "passed"}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		run, err := Decode(data)
		var written bytes.Buffer
		if err != nil || Encode(&written, run) != nil {
			return
		}
		if again, err := Decode(written.Bytes()); err != nil || again.Verdict() != run.Verdict() || len(again.Tests) != len(run.Tests) {
			t.Errorf("a %s run of %d tests came back as %+v, with the error %v", run.Verdict(), len(run.Tests), again, err)
		}
	})
}

func TestNamesNeverCollide(t *testing.T) {
	names := Names{}
	var got []string
	for _, name := range []string{"a", "a (2)", "a", "a"} {
		got = append(got, names.Claim("suite", name))
	}
	if diff := cmp.Diff([]string{"a", "a (2)", "a (3)", "a (4)"}, got); diff != "" {
		t.Error(diff)
	}
}
