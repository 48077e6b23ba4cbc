package gotest

import (
	"strings"
	"testing"
)

// FuzzStream reads any bytes as the output of go test -json.
func FuzzStream(f *testing.F) {
	f.Add(`{"Action":"run","Test":"A"}
{"Action":"run","Test":"A/b"}
{"Action":"pause","Test":"A/b"}
{"Action":"cont","Test":"A/b"}
{"Action":"output","Test":"A/b","Output":"    a_test.go:3: wrong\n"}
{"Action":"fail","Test":"A/b"}
{"Action":"output","Test":"A","Output":"panic: boom\n"}
{"Action":"fail","Test":"A"}
`)
	f.Add(`{"Action":"run","Test":"A"}
FAIL	p [build failed]
{"Action":"pass","Test":"A"}
{"Action":"output","Output":"PASS\n"}`)
	f.Fuzz(func(t *testing.T, output string) {
		delivered := map[*execution]bool{}
		events := newStream(func(x *execution) {
			if delivered[x] || x.running() || paused(x) {
				t.Fatalf("%s was delivered twice, or before it ended", x.name)
			}
			delivered[x] = true
		})
		if err := readEvents(strings.NewReader(output), func(e event, _ []byte) { events.handle(e) }); err != nil {
			t.Fatal(err)
		}
		held := events.held
		interrupted := events.interrupted()
		for _, x := range held {
			if !delivered[x] && (len(interrupted) == 0 || !x.contains(interrupted[0])) {
				t.Fatalf("the failure of %s was lost", x.name)
			}
		}
	})
}
