// Package source reads a Go package's files to recover what go test does not print: whether an entry was a log line or
// a failure, what the failed statement checked, and how tests depend on each other.
//
// It checks types only as far as the module's own files tell them, so it needs neither the package's dependencies nor
// its build tags. Where a type is unknown, it goes by names.
package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"path/filepath"
	"slices"
)

// A Package is what the files of one directory, and the test helpers that they import, say about their tests.
type Package struct {
	positions *token.FileSet
	info      types.Info
	// own marks the test's own files: test files, and helpers that import package testing.
	own     map[*token.File]bool
	imports []*ast.ImportSpec
	parents map[ast.Node]ast.Node
	// calls are by the line of their opening parenthesis, which is the one that go reports.
	calls map[place][]*ast.CallExpr
	// functions has functions and methods by their bare name. Build tags and
	// receivers can give one name several bodies.
	functions map[string][]*ast.FuncDecl
	values    testValues
	flows     map[types.Object][]flow
}

// A place is a line in a file, which is known by its base name.
type place struct {
	file string
	line int
}

// Load reads the Go files in dir. Nothing is known about a file that cannot be read or parsed.
func Load(dir string) *Package {
	p := &Package{
		positions: token.NewFileSet(), own: map[*token.File]bool{}, parents: map[ast.Node]ast.Node{},
		calls: map[place][]*ast.CallExpr{}, functions: map[string][]*ast.FuncDecl{}, flows: map[types.Object][]flow{},
		info: types.Info{
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Types: map[ast.Expr]types.TypeAndValue{},
		},
	}
	files := p.load(dir)
	p.values = findTestValues(files)
	for _, file := range files {
		p.index(file)
	}
	for _, file := range files {
		if p.isOwn(file.Pos()) {
			p.findFlows(file)
		}
	}
	return p
}

func (p *Package) index(file *ast.File) {
	p.imports = append(p.imports, file.Imports...)
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		if len(stack) > 0 {
			p.parents[node] = stack[len(stack)-1]
		}
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Body != nil {
				p.functions[node.Name.Name] = append(p.functions[node.Name.Name], node)
			}
		case *ast.CallExpr:
			position := p.positions.Position(node.Lparen)
			at := place{filepath.Base(position.Filename), position.Line}
			p.calls[at] = append(p.calls[at], node)
		}
		return true
	})
}

// Imports reports whether any of the files imports the package.
func (p *Package) Imports(importPath string) bool { return imports(p.imports, importPath) }

func imports(specs []*ast.ImportSpec, importPath string) bool {
	return slices.ContainsFunc(specs, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"`+importPath+`"` })
}

func (p *Package) isOwn(pos token.Pos) bool { return p.own[p.positions.File(pos)] }

// reachable returns the functions with the given names, and all that they use. Methods are matched by name alone.
func (p *Package) reachable(names ...string) (found []*ast.FuncDecl) {
	seen := map[string]bool{}
	for pending := slices.Clone(names); len(pending) > 0; pending = pending[1:] {
		if seen[pending[0]] {
			continue
		}
		seen[pending[0]] = true
		for _, function := range p.functions[pending[0]] {
			found = append(found, function)
			for name := range nodesOf[*ast.Ident](function.Body) {
				if _, isVariable := p.info.ObjectOf(name).(*types.Var); !isVariable {
					pending = append(pending, name.Name)
				}
			}
		}
	}
	return found
}

// function returns the declaration or literal that node is in.
func (p *Package) function(node ast.Node) ast.Node {
	for node = p.parents[node]; node != nil && !isFunction(node); {
		node = p.parents[node]
	}
	return node
}

func isFunction(node ast.Node) bool {
	switch node.(type) {
	case *ast.FuncDecl, *ast.FuncLit:
		return true
	}
	return false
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

// has reports whether a node of type N below root satisfies is.
func has[N ast.Node](root ast.Node, is func(N) bool) bool {
	for node := range nodesOf[N](root) {
		if is(node) {
			return true
		}
	}
	return false
}

// calleeName is the bare name of the function or method that a call names.
func calleeName(callee ast.Expr) string {
	if name := lastName(callee); name != nil {
		return name.Name
	}
	return ""
}

// lastName is the name of the variable, field or function that expr stands for, or nil.
func lastName(expr ast.Expr) *ast.Ident {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return expr
	case *ast.SelectorExpr:
		return expr.Sel
	case *ast.IndexExpr:
		return lastName(expr.X)
	case *ast.IndexListExpr:
		return lastName(expr.X)
	}
	return nil
}
