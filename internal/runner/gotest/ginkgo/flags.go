package ginkgo

import (
	"slices"
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/ledger/wire"
)

// BinaryPrefix goes before the name of one of Ginkgo's flags when it is given to a test binary.
const BinaryPrefix = "ginkgo."

var (
	// valueFlags are the flags of `ginkgo help run` that take a value.
	valueFlags = strings.Fields(`after-run-hook asmflags blockprofile blockprofilerate buildmode compiler compilers covermode
		coverpkg coverprofile cpuprofile execution-trace flake-attempts focus focus-file gccgoflags gcflags gojson-report
		grace-period installsuffix json-report junit-report label-filter ldflags memprofile memprofilerate mod modfile
		mutexprofile mutexprofilefraction nodes o output-dir output-interceptor-mode pkgdir poll-progress-after
		poll-progress-interval procs repeat seed sem-ver-filter skip skip-file skip-package sleep-on-failure
		slow-spec-threshold slowSpecThreshold source-root tags teamcity-report timeout toolexec vet`)
	// Every round sets these itself, or does without them.
	ownFlags = strings.Fields("fail-fast flake-attempts json-report keep-going repeat until-it-fails")
	// A retry would repeat this work, or overwrite its file with a part of it.
	firstRoundFlags = strings.Fields(`a after-run-hook blockprofile cover covermode coverpkg coverprofile cpuprofile
		execution-trace gojson-report junit-report keep-separate-coverprofiles keep-separate-reports memprofile mutexprofile o
		output-dir r teamcity-report`)
)

// A word is one of Ginkgo's flags with its value, or with no name, any other argument.
type word struct {
	name, value string
	given       []string
}

// Args are the user's arguments to the ginkgo command or to a test binary.
type Args struct {
	prefix string
	words  []word
}

// ParseArgs finds Ginkgo's flags, whose names start with prefix, among args.
func ParseArgs(args []string, prefix string) Args {
	parsed := Args{prefix: prefix}
	for len(args) > 0 {
		w := word{given: args[:1]}
		if name, ok := strings.CutPrefix(strings.TrimLeft(args[0], "-"), prefix); ok && strings.HasPrefix(args[0], "-") {
			var hasValue bool
			switch w.name, w.value, hasValue = strings.Cut(name, "="); {
			case hasValue:
			case slices.Contains(valueFlags, w.name) && len(args) > 1:
				w.value, w.given = args[1], args[:2]
			default:
				w.value = "true"
			}
		}
		parsed.words, args = append(parsed.words, w), args[len(w.given):]
	}
	return parsed
}

// Get returns the value that Ginkgo would use for a flag, or "".
func (a Args) Get(name string) string {
	for _, w := range slices.Backward(a.words) {
		if w.name == name {
			return w.value
		}
	}
	return ""
}

func (a Args) on(name string) bool {
	on, _ := strconv.ParseBool(a.Get(name))
	return on
}

func (a Args) number(name string) int {
	n, _ := strconv.Atoi(a.Get(name))
	return n
}

// with puts flags, each NAME=VALUE, in front of the arguments, and drops those of the user's that have one of the names
// in dropped. At the end, they could follow an argument that ends the flags.
func (a Args) with(flags []string, dropped ...[]string) (args []string) {
	for _, flag := range flags {
		args = append(args, "--"+a.prefix+flag)
	}
	names := slices.Concat(dropped...)
	for _, w := range a.words {
		if !slices.Contains(names, w.name) {
			args = append(args, w.given...)
		}
	}
	return args
}

// First returns the arguments for a first round that writes its JSON report to the file report.
func (a Args) First(report string) []string {
	// One attempt on the command line outranks the FlakeAttempts of every spec.
	return a.with([]string{"flake-attempts=1", "json-report=" + report}, ownFlags)
}

// ForRound is like [Args.First], for the round that is in progress in s.
func (a Args) ForRound(s *Suite, report string) []string {
	if s.Round() == 1 {
		return a.First(report)
	}
	// With the same seed, only the model's answer differs from the first round.
	flags := []string{"flake-attempts=1", "json-report=" + report, "seed=" + strconv.FormatInt(s.seed, 10)}
	for _, pattern := range s.skipPatterns() {
		flags = append(flags, "skip="+pattern)
	}
	return a.with(flags, ownFlags, firstRoundFlags, []string{"seed"})
}

// Focused returns the arguments for a person who wants to run only what focus matches.
func (a Args) Focused(focus string) []string {
	return a.with([]string{"focus=" + focus}, ownFlags, firstRoundFlags, []string{"focus"})
}

// WarnOfChanges names the user's flags that no round gets.
func (a Args) WarnOfChanges(client *wire.Client) {
	if a.number("flake-attempts") > 1 {
		client.TurnedOff(ledger.OtherRetries{Setting: "--" + a.prefix + "flake-attempts"})
	}
	if a.on("fail-fast") {
		client.Warn("Ginkgo ran without --fail-fast: stopping at a failure that a retry then clears " +
			"would leave later specs unrun.")
	}
	if a.number("repeat") > 0 || a.on("until-it-fails") {
		client.Warn("Ginkgo ran without --repeat and --until-it-fails. To ask for several passes of each spec, set min-passes.")
	}
}
