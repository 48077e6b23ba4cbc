package source

import (
	"cmp"
	"go/ast"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// Annotate adds to the entries of a failed test what the source says: the level where go gave none, and the subject of
// each failure.
func (p *Package) Annotate(entries []classify.Entry) {
	doubtful := map[int]reading{}
	for i := range entries {
		e := &entries[i]
		failure, logged := weigh(p.read(*e))
		switch {
		case failure.level == classify.LevelUnknown && logged:
			e.Level = cmp.Or(e.Level, classify.LevelLog)
		case failure.level == classify.LevelUnknown:
		case logged && e.Level == classify.LevelUnknown:
			doubtful[i] = failure
		case logged && e.Level == classify.LevelLog:
		default:
			failure.apply(e)
		}
	}
	// A helper's t.Log(answer) and t.Fatal(err) print alike, but something must have failed the test.
	last := len(entries) - 1
	if failure, ok := doubtful[last]; ok && !slices.ContainsFunc(entries, classify.Entry.IsFailure) {
		failure.apply(&entries[last])
	}
}

func (r reading) apply(e *classify.Entry) {
	e.Level, e.Subject, e.Error = r.level, r.subject, r.call.inSlot(e.Text)
}

// weigh returns the heaviest reading as a failure, unless a log line is heavier, and whether one is at least as heavy.
func weigh(readings []reading) (failure reading, logged bool) {
	if len(readings) == 0 {
		return reading{}, false
	}
	heaviest := slices.MaxFunc(readings, func(a, b reading) int { return cmp.Compare(a.weight, b.weight) }).weight
	for _, r := range readings {
		if r.level == classify.LevelLog {
			logged = logged || r.weight == heaviest
		} else if r.weight+benefitOfDoubt >= heaviest && r.outweighs(failure) {
			failure = r
		}
	}
	return failure, logged
}

func (r reading) outweighs(other reading) bool {
	return other.level == classify.LevelUnknown || cmp.Or(r.weight-other.weight, int(r.subject-other.subject)) > 0
}

// innermostFrame is where testify says that its check was called, whatever helpers led there.
var innermostFrame = lazy.Compile(`\A\n\tError Trace:\t(.+):(\d+)\n`)

// read returns the ways in which the statement on an entry's line can have printed it.
func (p *Package) read(e classify.Entry) (found []reading) {
	calls := p.callsAt(e.File, e.Line)
	// A library's failure has a form of its own, which no reading of t.Fatal(err) may claim.
	framed := classify.Entry{Text: e.Text}.IsFailure()
	for _, call := range calls {
		found = append(found, p.readings([]*ast.CallExpr{call}, e.Text)...)
	}
	if framed {
		found = slices.DeleteFunc(found, func(r reading) bool { return r.weight <= benefitOfDoubt })
	}
	if len(found) > 0 {
		return found
	}
	var outer []*ast.CallExpr
	if frame := innermostFrame().FindStringSubmatch(e.Text); frame != nil {
		line, _ := strconv.Atoi(frame[2])
		outer, calls = calls[:min(len(calls), 1)], p.callsAt(frame[1], line)
	}
	for _, call := range calls {
		if _, isStatement := p.parents[call].(*ast.ExprStmt); !framed && !isStatement || len(p.bodies(call.Fun, 0)) > 0 {
			continue
		}
		// An unknown function may log as well as fail, but not one that is handed an error to check.
		guards := p.libraryGuards(call)
		if framed || strongest(guards).subject == classify.SubjectError || p.values.level(call) == classify.LevelError {
			found = append(found, p.failureReadings(append(slices.Clip(outer), call), guards, e.Text)...)
		}
	}
	return found
}

// callsAt returns the calls on a line. go gives a file's base name, or under -fullpath its whole path.
func (p *Package) callsAt(file string, line int) []*ast.CallExpr {
	calls := p.calls[place{path.Base(strings.ReplaceAll(file, `\`, "/")), line}]
	theirs, err := os.Stat(filepath.Dir(file))
	if !filepath.IsAbs(file) || err != nil {
		return calls
	}
	return slices.DeleteFunc(slices.Clone(calls), func(call *ast.CallExpr) bool {
		ours, err := os.Stat(filepath.Dir(p.positions.File(call.Pos()).Name()))
		return err == nil && !os.SameFile(ours, theirs)
	})
}

// Silent explains a test that failed without printing a failure, if it can reach a bare Fail or FailNow under an error,
// a failing status or a deadline. Which of several such calls it reached cannot be told, so the gravest is taken.
func (p *Package) Silent(test string) (entry classify.Entry, found bool) {
	for _, function := range p.reachable(strings.Split(test, "/")...) {
		for call := range nodesOf[*ast.CallExpr](function) {
			if !p.values.failsSilently(call) || slices.ContainsFunc(p.siblings(call), p.prints) {
				continue
			}
			failure, _ := weigh(p.failureReadings([]*ast.CallExpr{call}, nil, ""))
			if failure.subject > max(entry.Subject, classify.SubjectState) {
				position := p.positions.Position(call.Lparen)
				entry = classify.Entry{
					File: position.Filename, Line: position.Line, Level: failure.level, Subject: failure.subject,
				}
			}
		}
	}
	return entry, entry.File != ""
}

func (p *Package) prints(call *ast.CallExpr) bool {
	return p.values.level(call) != classify.LevelUnknown
}
