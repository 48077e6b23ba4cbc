package gotest

import (
	"slices"
	"strings"
	"testing"
)

func TestRetryArgs(t *testing.T) {
	for command, want := range map[string]string{
		"test": "P",
		"test -v -tags e2e ./a ./b -race --timeout=2m": "-tags=e2e -race -timeout=2m P",
		"test -o bin -cpuprofile=p -bench . -count 9":  "P",
		"test ./a -model small -short rest -run x":     "-short P -model small rest -run x",
		"test -args -v -test.failfast -x y":            "P -args -v -x y",
		"test ./a -- -run x":                           "P -- -run x",
	} {
		inv, ok := parseInvocation(strings.Fields(command), "")
		got := strings.TrimPrefix(strings.Join(inv.testArgs([]string{"P"}, true), " "), "test -json -count=1 -failfast=false -vet=off ")
		if !ok || got != want {
			t.Errorf("go %s is retried with %q, %v; want %q", command, got, ok, want)
		}
	}
}

func TestOtherCommandsPassThrough(t *testing.T) {
	for _, command := range []string{"", "version", "-C dir vet", "test -c", "test -list .", "test -fuzz=Fuzz", "test -h", "test -run"} {
		if _, ok := parseInvocation(strings.Fields(command), ""); ok {
			t.Errorf("go %s was taken over", command)
		}
	}
}

func TestNarrow(t *testing.T) {
	for pattern, want := range map[string]string{
		"": "^TestA$", "A|B/x": "^TestA$", "(A|B)/[/|]/z|B/y|/w": "^TestA$/[/|]/z|^TestA$/w", `B\|A`: "",
	} {
		if got := parseFilter(pattern).narrow("TestA").String(); got != want {
			t.Errorf("-run %q narrows to %q, want %q", pattern, got, want)
		}
	}
}

func FuzzCommandLine(f *testing.F) {
	f.Add("test -v -tags e2e ./a -run (A|B)/[/|]/z|^C$|^D$ -args -test.skip x", "-count=2 '-p=1'")
	f.Fuzz(func(t *testing.T, command, goflags string) {
		inv, ok := parseInvocation(strings.Fields(command), goflags)
		if !ok {
			return
		}
		run := parseFilter(inv.get("run"))
		if run.String() != inv.get("run") {
			t.Errorf("-run %q was read as %q", inv.get("run"), run)
		}
		args := inv.testArgs([]string{"P"}, true, selection{run: run}.args()...)
		if !slices.Contains(args, "-count=1") || !slices.Contains(args, "P") {
			t.Errorf("go %s is retried as %q", command, args)
		}
	})
}
