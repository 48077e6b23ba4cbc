package classify

import (
	"slices"
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

const (
	// keptBytes is how much of each end of a long entry is kept, and keptLine
	// how much of each end of one line, so that no line crowds out the others.
	keptBytes = 8 << 10
	keptLine  = 2 << 10
	// keptEntries is how many entries are kept from each end of the output. As
	// many failures again are kept from between them.
	keptEntries = 64
	// examinedFailures bounds the time spent looking for a system error among the failures for which there is no room.
	examinedFailures = 10_000
	// indent is what go puts before an entry, and once more before its further lines.
	indent = "    "
)

// GoOutput collects the entries that one Go test printed under go test -json,
// in bounded memory. The zero value is ready to use.
type GoOutput struct {
	first  []Entry
	middle sieve
	// last is a ring, whose oldest element is at index oldest.
	last   []Entry
	oldest int
	// open is the entry that may still get lines; its Text is in body.
	open Entry
	body text.Buffer
}

// Add takes one whole line of output, without its newline. An entry has the level of its first line.
func (o *GoOutput) Add(line string, level Level) {
	// Raw output does not end an entry: another goroutine can print between its lines.
	line, indented := strings.CutPrefix(strings.TrimSuffix(line, "\r"), indent)
	if !indented {
		return
	}
	if further, ok := strings.CutPrefix(line, indent); ok {
		o.body.Add("\n")
		o.body.Add(text.Elide(further, 2*keptLine))
		return
	}
	entry, ok := parseEntry(line)
	if !ok {
		return
	}
	if o.open.File != "" {
		o.keep(o.Last())
	}
	o.body = text.Buffer{Limit: 2 * keptBytes}
	o.body.Add(text.Elide(entry.Text, 2*keptLine))
	o.open = Entry{File: strings.Clone(entry.File), Line: entry.Line, Level: level}
}

// Entries returns the entries so far, in order. Of very many it returns the
// first, the last, and those between them that may have failed the test.
func (o *GoOutput) Entries() []Entry {
	if o.open.File == "" {
		return nil
	}
	return slices.Concat(o.first, o.middle.kept, o.last[o.oldest:], o.last[:o.oldest], []Entry{o.Last()})
}

// Last returns the latest entry, or the zero value.
func (o *GoOutput) Last() Entry {
	entry := o.open
	entry.Text = o.body.String()
	return entry
}

func (o *GoOutput) keep(entry Entry) {
	switch {
	case len(o.first) < keptEntries:
		o.first = append(o.first, entry)
	case len(o.last) < keptEntries:
		o.last = append(o.last, entry)
	default:
		o.middle.offer(o.last[o.oldest])
		o.last[o.oldest] = entry
		o.oldest = (o.oldest + 1) % keptEntries
	}
}

// A sieve keeps those entries from the middle of a long output that may have failed the test.
type sieve struct {
	kept     []Entry
	failures int
	// gravest is the gravest kind among the failures for which there was no room.
	gravest result.Kind
	// sites holds the File and Line of the entries of unknown level.
	sites map[Entry]bool
}

func (s *sieve) offer(entry Entry) {
	site := Entry{File: entry.File, Line: entry.Line}
	switch {
	case entry.IsFailure():
		s.failures++
		if s.failures <= keptEntries {
			s.kept = append(s.kept, entry)
		} else if s.failures <= examinedFailures {
			if kind := entry.cause().Kind; kind.Outranks(s.gravest) {
				s.kept, s.gravest = append(s.kept, entry), kind
			}
		}
	case entry.Level == LevelUnknown && len(s.sites) < keptEntries && !s.sites[site]:
		// The source may yet show that this line is a t.Error among the logging.
		if s.sites == nil {
			s.sites = map[Entry]bool{}
		}
		s.kept, s.sites[site] = append(s.kept, entry), true
	}
}

// GoPrinted returns the lines of a test's output that belong to no entry: those that it wrote to t.Output, and with raw
// also those that went straight to stdout or stderr.
func GoPrinted(output string, raw bool) string {
	var printed strings.Builder
	for line := range strings.Lines(output) {
		line, indented := strings.CutPrefix(line, indent)
		keep := raw
		if indented {
			_, isEntry := parseEntry(strings.TrimRight(line, "\r\n"))
			keep = !isEntry && !strings.HasPrefix(line, indent)
		}
		if keep {
			printed.WriteString(line)
		}
	}
	return printed.String()
}

// parseEntry reads "file.go:12: text". The file may be a full path, with spaces or a drive letter.
func parseEntry(line string) (Entry, bool) {
	const longestPath = 4096
	const suffix = ".go:"
	end := strings.Index(line[:min(len(line), longestPath)], suffix)
	if end <= 0 {
		return Entry{}, false
	}
	file := line[:end+len(suffix)-1]
	digits, rest, found := strings.Cut(line[end+len(suffix):], ":")
	number, err := strconv.ParseUint(digits, 10, 31)
	if !found || err != nil || rest != "" && rest[0] != ' ' {
		return Entry{}, false
	}
	absolute := file[0] == '/' || file[1] == ':' || strings.HasPrefix(file, `\\`)
	if !absolute && strings.ContainsAny(file, " \t:") {
		return Entry{}, false
	}
	return Entry{File: file, Line: int(number), Text: strings.TrimPrefix(rest, " ")}, true
}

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
	// Subject is what the failed statement checked. If that is an error, Error is the part of Text that prints it.
	Subject Subject
	Error   string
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
	return strings.HasPrefix(message, "race detected during execution of ") ||
		strings.HasPrefix(message, "race detected outside of ")
}
