package limit

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	if data, err := MiB(1).Read(strings.NewReader(strings.Repeat("x", 1<<20))); err != nil || len(data) != 1<<20 {
		t.Errorf("at the limit: got %d bytes and %v", len(data), err)
	}
	if _, err := MiB(1).Read(rand.Reader); !strings.Contains(fmt.Sprint(err), "limit of 1 MiB") {
		t.Errorf("endless input: got %v", err)
	}
}

func TestJSON(t *testing.T) {
	for document, want := range map[string]string{
		`{"a": [1, 2, 3], "b": [{}, {}]}`: "<nil>",
		`["{{{{ \" ,,,, \\", "[[[[[["]`:   "<nil>",
		`]}, "unclosed\`:                  "<nil>",
		`[1, 2, 3, 4]`:                    "one of its lists",
		`{"a":1, "b":2, "c":3, "d":4}`:    "one of its lists",
		`[{"a": {}}, {"a": {}}]`:          "more objects",
		`[[1, 2], [3, 4]]`:                "its lists have more",
	} {
		if err := (JSON{Objects: 3, Entries: 5, Width: 3}).Check([]byte(document)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", document, err, want)
		}
	}
}
