package classify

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
