package source

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tests names the top-level tests, fuzz targets and runnable examples in the
// given files of dir. Unlike `go test -list`, it builds nothing and does not
// run TestMain, which may start a model server.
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
		return takesT(fn)
	}
	next, _ := utf8.DecodeRuneInString(name[min(len("Test"), len(name)):])
	return (strings.HasPrefix(name, "Test") || strings.HasPrefix(name, "Fuzz")) && !unicode.IsLower(next)
}

// takesT tells a test that happens to be named TestMain from the real one.
func takesT(fn *ast.FuncDecl) (found bool) {
	ast.Inspect(fn.Type.Params, func(n ast.Node) bool {
		ident, ok := n.(*ast.Ident)
		found = found || ok && ident.Name == "T"
		return true
	})
	return found
}
