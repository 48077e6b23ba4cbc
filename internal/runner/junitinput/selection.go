package junitinput

import (
	"regexp"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/sys/process"
)

// These name the tests to run. Both are empty when all should run.
const (
	testsVariable = "LLM_E2E_RETRY_TESTS"
	regexVariable = "LLM_E2E_RETRY_REGEX"
)

// longestSelection fits a variable, and a command line that repeats it, on
// Windows (32,767 characters) as well as on Linux (128 KiB).
const longestSelection = 30_000

// withSelection tells the command which tests to run. Where the names cannot
// all be given, none is: a partial list would leave a test without its retry.
func withSelection(env process.Env, names []string) process.Env {
	patterns := make([]string, len(names))
	for i, name := range names {
		patterns[i] = namePattern(name)
	}
	list, regex := strings.Join(names, "\n"), "^("+strings.Join(patterns, "|")+")$"
	multiline := slices.ContainsFunc(names, func(name string) bool { return strings.ContainsAny(name, "\r\n") })
	if len(names) == 0 || multiline || max(len(list), len(regex)) > longestSelection {
		list, regex = "", ""
	}
	return env.With(testsVariable, list).With(regexVariable, regex)
}

// namePattern uses only syntax that POSIX, RE2 and PCRE share.
func namePattern(name string) string {
	// Ginkgo reports "[It] TEXT [LABELS]" but matches its focus against "SUITE TEXT".
	spec, ok := strings.CutPrefix(name, "[It] ")
	if !ok {
		return regexp.QuoteMeta(name)
	}
	if labels := strings.LastIndex(spec, " ["); labels >= 0 && strings.HasSuffix(spec, "]") {
		return ".*" + regexp.QuoteMeta(spec[:labels]) + `( \[.*\])?`
	}
	return ".*" + regexp.QuoteMeta(spec)
}
