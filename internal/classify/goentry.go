package classify

import "strings"

// Level says whether a Go test wrote an entry as a log line or as a failure.
type Level int

// Before Go 1.27, t.Log and t.Error print alike, so the level may be unknown.
const (
	LevelUnknown Level = iota
	LevelLog
	LevelError
)

// An Entry is what one call of t.Log, t.Error or t.Fatal printed.
type Entry struct {
	File string
	Line int
	// Text has neither the "file.go:N: " prefix nor the indentation that go adds.
	Text  string
	Level Level
}

// IsFailure reports whether e is known to have failed its test: by its level
// or, where that is unknown, by having the form that a framework gives a failure.
func (e Entry) IsFailure() bool {
	if e.Level != LevelUnknown {
		return e.Level == LevelError
	}
	return isPanic(e.Text) || isRace(e.Text) || isTestify(e.Text) || isMock(e.Text) || isGomega(e.Text)
}

// StoppedByParent reports whether e is go's note that a subtest called Fatal on its parent.
func (e Entry) StoppedByParent() bool {
	return strings.HasPrefix(e.Text, "test executed panic(nil) or runtime.Goexit")
}

func isPanic(message string) bool { return strings.HasPrefix(message, "test panicked:") }

func isRace(message string) bool {
	return strings.HasPrefix(message, "race detected during execution of ") || strings.HasPrefix(message, "race detected outside of ")
}
