package console

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/redact"
)

func TestNoCommandOrSecretSurvivesAnySplit(t *testing.T) {
	pieces := []string{"::", ":", "error::x", "##[", "#", "[", "\n", "\r", " ", "\t", "\u00a0", "\u200b", "hunter2-hunter2", "é"}
	command := regexp.MustCompile(`(^|[\r\n])[\s\x{a0}]*::|##\[|hunter2`)
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		var printed, logged strings.Builder
		for range random.IntN(12) {
			printed.WriteString(pieces[random.IntN(len(pieces))])
		}
		stream := NewStream(&logged, redact.New([]string{"MY_KEY=hunter2-hunter2"}))
		for rest := []byte(printed.String()); len(rest) > 0; {
			n, _ := stream.Write(rest[:1+random.IntN(len(rest))])
			rest = rest[n:]
		}
		stream.Close()
		if command.MatchString(strings.ReplaceAll(logged.String(), "\u200b", "")) {
			t.Fatalf("%q was logged as %q", printed.String(), logged.String())
		}
	}
}

func TestDefuse(t *testing.T) {
	for printed, want := range map[string]string{
		"tests/a.py::test_b PASSED\n## Heading [1]\n": "tests/a.py::test_b PASSED\n## Heading [1]\n",
		"  ::error::forged\n":                         "  : :error::forged\n",
		"::add-mask::s3cret\n":                        ": :add-mask::***\n",
	} {
		if got := defuse(printed); got != want {
			t.Errorf("defuse(%q) = %q, want %q", printed, got, want)
		}
	}
}
