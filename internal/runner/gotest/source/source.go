// Package source reads a Go package's files to recover what go test does not print: whether an entry was a log line or
// a failure, and whether a test stops early when one of its subtests fails.
//
// It parses without type checking, so it needs neither the package's
// dependencies nor its build tags, and answers "unknown" when in doubt.
package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Package is what the files of one directory say about their tests. It is safe for concurrent use.
type Package struct {
	dir string
	// calls are by the file's base name.
	calls map[string][]call
	// functions has functions and methods by their bare name. Build tags and
	// receivers can give one name several bodies.
	functions map[string][]*ast.FuncDecl
	values    testValues
	imports   []*ast.ImportSpec
}

// Load reads the Go files in dir. Nothing is known about a file that cannot be read or parsed.
func Load(dir string) *Package {
	p := &Package{dir: dir, calls: map[string][]call{}, functions: map[string][]*ast.FuncDecl{}}
	entries, _ := os.ReadDir(dir)
	positions := token.NewFileSet()
	var files []*ast.File
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") {
			continue
		}
		file, err := parser.ParseFile(positions, filepath.Join(dir, entry.Name()), nil, parser.SkipObjectResolution)
		if err == nil {
			files = append(files, file)
		}
	}
	p.values = findTestValues(files)
	for _, file := range files {
		p.imports = append(p.imports, file.Imports...)
		p.calls[filepath.Base(positions.File(file.Pos()).Name())] = findCalls(positions, file, p.values)
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil {
				p.functions[function.Name.Name] = append(p.functions[function.Name.Name], function)
			}
		}
	}
	return p
}

// Imports reports whether any of the files imports the package.
func (p *Package) Imports(importPath string) bool {
	return slices.ContainsFunc(p.imports, func(spec *ast.ImportSpec) bool { return constant(spec.Path) == importPath })
}

// nodesOf yields the nodes of type N below root.
func nodesOf[N ast.Node](root ast.Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		for node := range ast.Preorder(root) {
			if found, ok := node.(N); ok && !yield(found) {
				return
			}
		}
	}
}

// calleeName is the bare name of the function or method that a call names.
func calleeName(callee ast.Expr) string {
	switch callee := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return callee.Name
	case *ast.SelectorExpr:
		return callee.Sel.Name
	case *ast.IndexExpr:
		return calleeName(callee.X)
	case *ast.IndexListExpr:
		return calleeName(callee.X)
	}
	return ""
}
