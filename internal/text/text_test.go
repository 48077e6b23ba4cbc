package text_test

import (
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/org/llm-e2e-action/internal/text"
)

func check[T comparable](t *testing.T, f func(T) string, cases map[T]string) {
	t.Helper()
	for in, want := range cases {
		if got := f(in); got != want {
			t.Errorf("%#v gave %q, want %q", in, got, want)
		}
	}
}

func TestClean(t *testing.T) {
	check(t, text.Clean, map[string]string{
		"tab\tand\n日本語 שלום 👩\u200d💻":                     "tab\tand\n日本語 שלום 👩\u200d💻",
		"\x1b[1;31mred\x1b[0m":                            "red",
		"\x1b]8;;https://x.example\x07link\x1b]8;;\x1b\\": "link",
		"a\r\nb\rc\u0085d\u2028e":                         "a\nb\nc\nd\ne",
		"\x00\x1b\x7f\xff\uffff":                          strings.Repeat("\ufffd", 5),
		"a\u202eb\u2066c":                                 "a\ufffdb\ufffdc",
		"\xe2\x80\x1b[0m\xae":                             "\ufffd", // a bidi override, split by a colour code
	})
}

func TestOneLine(t *testing.T) {
	check(t, text.OneLine, map[string]string{"  a \r\n\t b\u2029c ": "a b c", "\n": ""})
}

func TestClip(t *testing.T) {
	check(t, func(limit int) string { return text.Clip("ab日本語", limit) },
		map[int]string{-1: "", 2: "", 3: "…", 7: "ab…", 8: "ab日…", 11: "ab日本語"})
}

func TestHeadTailKeepsBothEnds(t *testing.T) {
	got := text.HeadTail("start"+strings.Repeat("x", 500)+"end", 100)
	if !strings.HasPrefix(got, "start") || !strings.HasSuffix(got, "end") || !strings.Contains(got, "left out") {
		t.Errorf("got %q", got)
	}
}

func TestCutsKeepToTheLimitAndToCharacters(t *testing.T) {
	s := strings.Repeat("aé日🙂", 20)
	for limit := range len(s) + 2 {
		for _, got := range []string{text.Clip(s, limit), text.HeadTail(s, limit)} {
			if len(got) > limit || !utf8.ValidString(got) || (got == s) != (limit >= len(s)) {
				t.Errorf("limit %d gave %q", limit, got)
			}
		}
	}
}

func TestCount(t *testing.T) {
	check(t, func(n int) string { return text.Count(n, "test") }, map[int]string{0: "0 tests", 1: "1 test", 2: "2 tests"})
}

func TestPercent(t *testing.T) {
	check(t, text.Percent, map[float64]string{0: "0%", 0.001: "under 1%", 0.005: "1%", 6.0 / 42: "14%", 0.994: "99%", 0.999: "over 99%", 1: "100%"})
}

func TestSeconds(t *testing.T) {
	check(t, text.Seconds, map[float64]string{0: "0ms", 0.04: "40ms", 0.9996: "1.0s", 59.94: "59.9s", 59.96: "1m 0s", 112: "1m 52s", 3599.6: "1h 0m", 3900: "1h 5m"})
}

func TestOr(t *testing.T) {
	check(t, func(s string) string { return text.Or(strings.Fields(s)) }, map[string]string{"": "", "a": "a", "a b": "a or b", "a b c": "a, b or c"})
}

func TestShellCommandSurvivesAShell(t *testing.T) {
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("needs a POSIX shell")
	}
	words := []string{"-run=Test/a", "", "two words", "it's", `"$HOME"`, "`echo x`", "a\nb", "ends\n", "*", "~", "#", `\`, "^A$|b;c", "日本語"}
	got, err := exec.Command(shell, "-c", text.ShellCommand(append([]string{"printf", "<%s>"}, words...)...)).Output()
	if want := "<" + strings.Join(words, "><") + ">"; err != nil || string(got) != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
