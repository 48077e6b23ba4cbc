package source

import (
	"go/ast"
	"slices"

	"github.com/org/llm-e2e-action/internal/classify"
)

var levels = map[string]classify.Level{
	"Log": classify.LevelLog, "Logf": classify.LevelLog,
	"Error": classify.LevelError, "Errorf": classify.LevelError,
	"Fatal": classify.LevelError, "Fatalf": classify.LevelError,
}

// testValues are the names of the variables and fields that hold a test.
type testValues map[string]bool

func findTestValues(files []*ast.File) testValues {
	values := testValues{}
	declare := func(names []*ast.Ident, typ ast.Expr) {
		if isTestType(typ) {
			for _, name := range names {
				values[name.Name] = true
			}
		}
	}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.Field:
				declare(node.Names, node.Type)
			case *ast.ValueSpec:
				declare(node.Names, node.Type)
			case *ast.AssignStmt:
				for i, left := range node.Lhs {
					if name, ok := left.(*ast.Ident); ok && len(node.Lhs) == len(node.Rhs) && values.holds(node.Rhs[i]) {
						values[name.Name] = true
					}
				}
			}
		}
	}
	return values
}

func isTestType(typ ast.Expr) bool {
	if pointer, ok := typ.(*ast.StarExpr); ok {
		typ = pointer.X
	}
	named, ok := typ.(*ast.SelectorExpr)
	return ok && slices.Contains([]string{"T", "B", "F", "TB", "TestingT"}, named.Sel.Name)
}

// holds reports whether expr is a test: t, h.t or a suite's s.T().
func (v testValues) holds(expr ast.Expr) bool {
	if getter, ok := expr.(*ast.CallExpr); ok {
		return calleeName(getter.Fun) == "T" && len(getter.Args) == 0
	}
	return v[calleeName(expr)]
}

// level says how a call prints. It is unknown for anything but Log, Error, Fatal and their formatting forms on a test.
func (v testValues) level(call *ast.CallExpr) classify.Level {
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && v.holds(method.X) {
		return levels[method.Sel.Name]
	}
	return classify.LevelUnknown
}

// failsSilently reports whether call is Fail or FailNow on a test.
func (v testValues) failsSilently(call *ast.CallExpr) bool {
	method, ok := call.Fun.(*ast.SelectorExpr)
	return ok && v.holds(method.X) && len(call.Args) == 0 && (method.Sel.Name == "Fail" || method.Sel.Name == "FailNow")
}
