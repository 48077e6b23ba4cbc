package source

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tests names the top-level tests, fuzz targets and runnable examples in the given files of dir. Unlike `go test
// -list`, it builds nothing and does not run TestMain, which may start a model server.
func Tests(dir string, files []string) []string {
	var names []string
	for _, name := range files {
		file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.ParseComments)
		if file == nil {
			continue
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && isTest(fn) {
				names = append(names, fn.Name.Name)
			}
		}
		for _, example := range doc.Examples(file) {
			if example.Output != "" || example.EmptyOutput {
				names = append(names, "Example"+example.Name)
			}
		}
	}
	return names
}

func isTest(fn *ast.FuncDecl) bool {
	name := fn.Name.Name
	if name == "TestMain" {
		// A test may have this name too, if it takes a T.
		return slices.ContainsFunc(slices.Collect(nodesOf[*ast.Ident](fn.Type.Params)),
			func(id *ast.Ident) bool { return id.Name == "T" })
	}
	next, _ := utf8.DecodeRuneInString(name[min(len("Test"), len(name)):])
	return (strings.HasPrefix(name, "Test") || strings.HasPrefix(name, "Fuzz")) && !unicode.IsLower(next)
}
