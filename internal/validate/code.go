package validate

import (
	"encoding/xml"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// A language is recognised by its parser or, where Go has none, by a typical construct.
type language struct {
	// names are its name and the other labels that a fence may give it.
	names     []string
	parse     func(source string) error
	construct lazy.Regexp
}

func languages() []language {
	const script = `\bfunction\b[^\n(]*\(|=>|\b(?:const|let|var) [\w${\[][^\n]*=|\w\.\w+\(|^\s*(?:import .*from |export \w|class \w+.*\{)`
	const braces = `[;{]\s*(?://.*)?$|;\s*\}`
	byConstruct := func(names, pattern string) language {
		return language{names: strings.Fields(names), construct: lazy.Compile("(?m)" + pattern)}
	}
	return []language{
		{names: []string{"go", "golang"}, parse: parseGo},
		{names: []string{"json"}, parse: jsonSyntax},
		{names: []string{"xml", "svg"}, parse: parseXML},
		byConstruct("python py python3",
			`^\s*(?:(?:async )?def \w+\(|class \w+.*:|import [\w.]+(?:$|,| as )|from [\w.]+ import |(?:for .* in|while|with|if) .*:\s*$|[\w.]+\(.*\)\s*(?:#.*)?$|[\w.]+ = .*[^;\s]\s*$)`),
		byConstruct("javascript js jsx node mjs", script),
		byConstruct("typescript ts tsx", script+`|^\s*(?:interface|enum) \w+.*\{|^\s*type \w+.* =`),
		byConstruct("java", `\b(?:class|interface|enum|record) \w+.*\{|\b(?:public|private|protected|static) .*\(|\);\s*$`),
		byConstruct("c h", `^\s*#\s*(?:include|define)\b|`+braces),
		byConstruct("cpp c++ cc cxx", `^\s*#\s*(?:include|define)\b|`+braces),
		byConstruct("csharp c# cs", braces),
		byConstruct("rust rs", `\bfn \w+.*\(|\blet (?:mut )?\w+.*=|^\s*(?:pub )?(?:struct|enum|impl|trait)\b.*\{|\w!\(`),
		byConstruct("ruby rb", `^\s*(?:def \w|class [A-Z]|module [A-Z]|require ['"]|puts\b|end\s*$)|\bdo \||\{ ?\|\w`),
		byConstruct("php", `<\?php|\$\w+.*;|\bfunction \w+\(`),
		byConstruct("sql postgresql mysql sqlite",
			`(?is)^\s*(?:select\b.+\bfrom\b|select\b.+;|insert\s+into\b|update\s+\S+\s+set\b|delete\s+from\b|(?:create|alter|drop)\s+(?:\w+\s+){0,3}(?:table|index|view|function|database|trigger|schema)\b)`),
		byConstruct("shell sh bash zsh console",
			`^#!|^\s*(?:\$ )?(?:[a-z./][\w./-]* (?:.* )?(?:--?\w|[|>$"'~]|&&|\S*/|\w+\.\w)|(?:ls|cd|pwd|echo|git|sudo|npm|pip|docker|kubectl|mkdir)\b|\w+=\S)`),
		byConstruct("html", `(?is)<!doctype html|<[a-z][^>]*>.*</[a-z]\w*>`),
	}
}

// Code fails an answer without code in the language. It reads the fences with
// that label, else those without a label, else the whole answer. Go, JSON and
// XML must parse. Other languages must show a typical construct, and not be cut off.
func Code(name string) Check {
	var known []string
	for _, l := range languages() {
		if slices.Contains(l.names, strings.ToLower(strings.TrimSpace(name))) {
			return onText("code", l.find)
		}
		known = append(known, l.names[0])
	}
	return misconfigured("code", fmt.Errorf("unknown language %q; use %s", name, text.Or(known)))
}

func (l language) find(s string) error {
	var labelled, unlabelled []fence
	all := fences(s)
	for _, block := range all {
		if slices.Contains(l.names, block.language) {
			labelled = append(labelled, block)
		} else if block.language == "" {
			unlabelled = append(unlabelled, block)
		}
	}
	switch {
	case len(labelled) > 0:
		return l.inBlocks(labelled, l.parse != nil)
	case len(unlabelled) > 0:
		return l.inBlocks(unlabelled, false)
	case len(all) > 0:
		return fmt.Errorf("the code is labelled %s, not %s", opening(all[0].language), l.names[0])
	}
	return l.accept(fence{body: s, closed: true})
}

// inBlocks passes if one block is valid or, with every, if all are. A block that is cut off always fails.
func (l language) inBlocks(blocks []fence, every bool) error {
	var first error
	good := false
	for _, block := range blocks {
		err := l.accept(block)
		switch {
		case err == nil:
			good = true
		case every || !block.closed:
			return err
		case first == nil:
			first = err
		}
	}
	if good {
		return nil
	}
	return first
}

func (l language) accept(block fence) error {
	switch {
	case !block.closed:
		return fmt.Errorf("the code fence is never closed after %s; was the token limit reached?",
			around(block.body, len(block.body), len(block.body)))
	case l.parse != nil:
		if err := l.parse(block.body); err != nil {
			return fmt.Errorf("not valid %s: %w; the code is %s", l.names[0], err, opening(block.body))
		}
	case !l.construct().MatchString(block.body):
		return fmt.Errorf("no %s code in %s", l.names[0], opening(block.body))
	}
	return nil
}

var goDeclaration = lazy.Compile(`(?m)^(?:func|import|type) `)

// parseGo accepts a file, declarations or statements. Wrapping adds no line, so errors keep their line numbers.
func parseGo(source string) error {
	parse := func(source string) (*ast.File, error) {
		return parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	}
	file, err := parse(source)
	if err != nil && file.Package.IsValid() {
		return err
	}
	if err != nil {
		file, err = parse("package p;" + source)
	}
	if err == nil {
		if len(file.Decls) == 0 {
			return errors.New("it declares nothing")
		}
		return nil
	}
	file, asStatements := parse("package p;func _(){" + source + "\n}")
	switch {
	case asStatements != nil && goDeclaration().MatchString(source):
		return err
	case asStatements != nil:
		return asStatements
	}
	// Parsing is not enough: a lone word is a valid statement, and so is "Answer: no".
	acts := false
	ast.Inspect(file, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.CallExpr, *ast.AssignStmt, *ast.DeclStmt, *ast.ReturnStmt,
			*ast.ForStmt, *ast.RangeStmt, *ast.IncDecStmt, *ast.SendStmt:
			acts = true
		}
		return !acts
	})
	if !acts || len(file.Decls) != 1 {
		return errors.New("it is neither declarations nor statements")
	}
	return nil
}

func parseXML(source string) error {
	decoder := xml.NewDecoder(strings.NewReader(source))
	// The text is already decoded, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for elements := 0; ; {
		item, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && elements == 0:
			return errors.New("it has no element")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		if _, ok := item.(xml.StartElement); ok {
			elements++
		}
	}
}
