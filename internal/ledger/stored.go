package ledger

import (
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/files"
	"github.com/org/llm-e2e-action/internal/text"
)

// Once a run holds totalOutputLimit bytes of output and answers, each further text is cut to shortLimits.
const totalOutputLimit = 16 << 20

var shortLimits = result.Limits{result.Line: 256, result.Output: 256, result.Answer: 256}

// stored is attempt as the reports get it.
func (l *Ledger) stored(attempt result.Attempt, wholeAnswers bool) result.Attempt {
	attempt.File = files.Relative(l.config.Workspace, attempt.File)
	// The watcher's calls are masked and bounded already, and must not use up the room for the output of failures.
	var watched []result.Call
	if l.config.Calls != nil {
		watched, attempt.Calls = attempt.Calls, nil
	}
	l.fit(&attempt, wholeAnswers)
	attempt.Calls = append(attempt.Calls, watched...)
	return attempt
}

// fit masks each text below pointer, and then shortens it. In the other order, a cut could leave half of a secret.
func (l *Ledger) fit(pointer any, wholeAnswers bool) {
	result.EachText(pointer, func(s string, form result.Form) string {
		switch s = l.masked(s); {
		case form == result.Answer && wholeAnswers:
			return s
		case l.keptBytes > totalOutputLimit:
			return shortLimits.Cut(s, form)
		}
		if s = result.UsualLimits.Cut(s, form); form == result.Output || form == result.Answer {
			l.keptBytes += len(s)
		}
		return s
	})
}

func (l *Ledger) masked(s string) string { return l.config.Redactor.String(text.Clean(s)) }

// command writes words as a shell command that can be pasted at the workspace's root.
func (l *Ledger) command(directory string, words []string) string {
	command := text.ShellCommand(words...)
	if directory = files.Relative(l.config.Workspace, directory); command != "" && directory != "" && directory != "." {
		command = "(" + text.ShellCommand("cd", directory) + " && " + command + ")"
	}
	return l.masked(command)
}
