package gotest

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// The flags of go test, from `go help testflag` and `go help build`. Any other flag belongs to the test binary.
var (
	switchFlags = strings.Fields(`a artifacts asan benchmem buildvcs c cover failfast fullpath h help json linkshared
		modcacherw msan n race short trimpath v work x`)
	valueFlags = strings.Fields(`C asmflags bench benchtime blockprofile blockprofilerate buildmode compiler count
		covermode coverpkg coverprofile cpu cpuprofile debug-actiongraph debug-runtime-trace debug-trace exec fuzz
		fuzzminimizetime fuzztime gccgoflags gcflags installsuffix ldflags list memprofile memprofilerate mod modfile
		mutexprofile mutexprofilefraction o outputdir overlay p parallel pgo pkgdir run shuffle skip tags timeout
		toolexec trace vet`)
	// Every process sets these itself.
	ownFlags = strings.Fields("C count failfast json run skip v")
	// A retry would repeat this work, or overwrite its file with a part of it.
	firstRoundFlags = strings.Fields("a bench blockprofile cpuprofile memprofile mutexprofile o trace vet")
	// These decide which packages and files there are.
	listFlags = strings.Fields("asan mod modfile msan overlay race tags")
)

type flag struct{ name, value string }

// An invocation is the user's `go test` command line, split as go splits it.
type invocation struct {
	flags []flag
	// defaults are the flags in GOFLAGS. They reach go by themselves.
	defaults []flag
	packages []string
	// binaryArgs are the words that go does not know, in their order.
	binaryArgs []string
}

// parseInvocation reads the arguments of go. It reports false for any command
// but a well-formed `go test` that runs tests.
func parseInvocation(args []string, goflags string) (invocation, bool) {
	var inv invocation
	if first, rest, ok := takeFlag(args); ok && first.name == "C" {
		inv.flags, args = append(inv.flags, first), rest
	}
	if len(args) == 0 || args[0] != "test" {
		return inv, false
	}
	for _, word := range strings.Fields(goflags) {
		if f, _, ok := takeFlag([]string{strings.Trim(word, `"'`)}); ok {
			inv.defaults = append(inv.defaults, f)
		}
	}
	inv.parse(args[1:])
	runsNoTests := inv.on("c") || inv.on("n") || inv.on("h") || inv.on("help") || inv.get("list") != "" || inv.get("fuzz") != ""
	lacksValue := len(args) > 1 && slices.Contains(inv.binaryArgs, args[len(args)-1]) &&
		slices.Contains(valueFlags, flagName(args[len(args)-1]))
	return inv, !runsNoTests && !lacksValue
}

func (inv *invocation) parse(args []string) {
	packagesEnded, mayBeValue := false, false
	for len(args) > 0 {
		word := args[0]
		f, rest, known := takeFlag(args)
		switch {
		case known:
			inv.flags, args = append(inv.flags, f), rest
			packagesEnded, mayBeValue = packagesEnded || len(inv.packages) > 0, false
			continue
		case word == "-args" || word == "--args":
			inv.binaryArgs = append(inv.binaryArgs, word)
			inv.parseBinaryArgs(args[1:])
			return
		case flagName(word) != "":
			inv.binaryArgs = append(inv.binaryArgs, word)
			packagesEnded, mayBeValue = true, !strings.Contains(word, "=")
		case word != "--" && !packagesEnded:
			inv.packages = append(inv.packages, word)
		case word != "--" && mayBeValue:
			inv.binaryArgs, mayBeValue = append(inv.binaryArgs, word), false
		default:
			inv.binaryArgs = append(inv.binaryArgs, args...)
			return
		}
		args = args[1:]
	}
}

// parseBinaryArgs lifts out flags such as -test.run, which would undo ours.
func (inv *invocation) parseBinaryArgs(args []string) {
	for len(args) > 0 {
		f, rest, known := takeFlag(args)
		if known && strings.Contains(args[0], "-test.") && slices.Contains(ownFlags, f.name) {
			inv.flags, args = append(inv.flags, f), rest
			continue
		}
		inv.binaryArgs, args = append(inv.binaryArgs, args[0]), args[1:]
	}
}

// flagName is "" for a word that is not a flag.
func flagName(word string) string {
	name, isFlag := strings.CutPrefix(word, "-")
	if !isFlag {
		return ""
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "-"), "=")
	return strings.TrimPrefix(name, "test.")
}

// takeFlag reads one of go's own flags from the front of args.
func takeFlag(args []string) (f flag, rest []string, ok bool) {
	if len(args) == 0 {
		return flag{}, nil, false
	}
	name := flagName(args[0])
	_, value, hasValue := strings.Cut(args[0], "=")
	isSwitch, takesValue := slices.Contains(switchFlags, name), slices.Contains(valueFlags, name)
	switch {
	case hasValue && (isSwitch || takesValue):
		return flag{name, value}, args[1:], true
	case isSwitch:
		return flag{name, "true"}, args[1:], true
	case takesValue && len(args) > 1:
		return flag{name, args[1]}, args[2:], true
	}
	return flag{}, args, false
}

// get returns the value that go would use for a flag, or "".
func (inv invocation) get(name string) string {
	for _, f := range slices.Backward(slices.Concat(inv.defaults, inv.flags)) {
		if f.name == name {
			return f.value
		}
	}
	return ""
}

func (inv invocation) on(name string) bool {
	on, err := strconv.ParseBool(inv.get(name))
	return on || err != nil && inv.get(name) != ""
}

// parallelPackages is how many test binaries the user lets run at once.
func (inv invocation) parallelPackages() int {
	if p, err := strconv.Atoi(inv.get("p")); err == nil && p > 0 {
		return p
	}
	return runtime.GOMAXPROCS(0)
}

func (inv invocation) words(keep func(name string) bool) []string {
	var words []string
	for _, f := range inv.flags {
		switch {
		case !keep(f.name):
		case f.value == "true" && slices.Contains(switchFlags, f.name):
			words = append(words, "-"+f.name)
		default:
			words = append(words, "-"+f.name+"="+f.value)
		}
	}
	return words
}

// testArgs builds the arguments of one process. extra outranks the user's flags.
func (inv invocation) testArgs(packages []string, retry bool, extra ...string) []string {
	// A cached pass never called the model, so it is not a sample.
	args := []string{"test", "-json", "-count=1", "-failfast=false"}
	if retry {
		args = append(args, "-vet=off")
	}
	kept := inv.words(func(name string) bool {
		return !slices.Contains(ownFlags, name) && (!retry || !slices.Contains(firstRoundFlags, name))
	})
	return slices.Concat(args, kept, extra, packages, inv.binaryArgs)
}

// reproduceArgs is a command that a person can paste to run one test.
func (inv invocation) reproduceArgs(packages []string, pattern string) []string {
	kept := inv.words(func(name string) bool {
		return name == "skip" ||
			!slices.Contains(ownFlags, name) && !slices.Contains(firstRoundFlags, name) && !strings.HasPrefix(name, "cover")
	})
	// The person's shell lacks the job's GOFLAGS, which may hold the build tags.
	defaults := invocation{flags: inv.defaults}.words(func(name string) bool { return slices.Contains(listFlags, name) })
	return slices.Concat([]string{"go", "test", "-count=1"}, defaults, kept, []string{"-run", pattern}, packages, inv.binaryArgs)
}

// target is how a process names one package. A package given as a list of files has no import path of its own.
func (inv invocation) target(importPath string) []string {
	if importPath == "command-line-arguments" {
		return inv.packages
	}
	return []string{importPath}
}
