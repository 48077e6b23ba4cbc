package ledger

import (
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/files"
	"github.com/org/llm-e2e-action/internal/text"
)

// Limits on what is kept, in bytes; docs/formats.md states them.
const (
	// OutputLimit is how much of an attempt's output is kept, head and tail.
	OutputLimit = 16 << 10
	// Once a run holds totalOutputLimit, each further output is cut to shortOutputLimit.
	totalOutputLimit = 16 << 20
	shortOutputLimit = 256
	answerLimit      = 4 << 10
	messageLimit     = 1000
)

// stored is attempt as the reports get it: redacted first, then shortened.
func (l *Ledger) stored(attempt result.Attempt, wholeAnswers bool) result.Attempt {
	attempt.Message, attempt.Output = l.line(attempt.Message), l.keep(attempt.Output, OutputLimit)
	attempt.File = l.relative(attempt.File)
	for i, check := range attempt.Checks {
		attempt.Checks[i].Name, attempt.Checks[i].Reason = l.line(check.Name), l.line(check.Reason)
	}
	for i, answer := range attempt.Answers {
		if wholeAnswers {
			attempt.Answers[i] = l.name(answer)
		} else {
			attempt.Answers[i] = l.keep(answer, answerLimit)
		}
	}
	return attempt
}

// Shorten holds the texts of tests from another producer to the limits on our own.
func Shorten(tests []result.Test) {
	for _, test := range tests {
		for i := range test.Attempts {
			attempt := &test.Attempts[i]
			attempt.Message, attempt.Output = text.Clip(attempt.Message, messageLimit), text.HeadTail(attempt.Output, OutputLimit)
		}
	}
}

// name keeps a test's name whole, since reports and history are keyed on it.
func (l *Ledger) name(s string) string { return l.config.Redactor.String(text.Clean(s)) }

func (l *Ledger) line(s string) string {
	if s == "" {
		return ""
	}
	limit := messageLimit
	if l.keptBytes > totalOutputLimit {
		limit = shortOutputLimit
	}
	return strings.Clone(text.Clip(text.OneLine(l.name(s)), limit))
}

func (l *Ledger) keep(output string, limit int) string {
	if l.keptBytes > totalOutputLimit {
		limit = shortOutputLimit
	}
	output = strings.Clone(text.HeadTail(l.name(output), limit))
	l.keptBytes += len(output)
	return output
}

func (l *Ledger) relative(path string) string {
	return l.name(files.Relative(l.config.Workspace, path))
}

// command writes words as a shell command that can be pasted at the workspace's root.
func (l *Ledger) command(directory string, words []string) string {
	if len(words) == 0 {
		return ""
	}
	command := text.ShellCommand(words...)
	if directory = l.relative(directory); directory != "" && directory != "." {
		command = "(" + text.ShellCommand("cd", directory) + " && " + command + ")"
	}
	return l.name(command)
}
