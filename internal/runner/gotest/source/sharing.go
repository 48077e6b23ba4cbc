package source

import (
	"go/ast"
	"go/types"
	"slices"
)

// Feeders maps each of the top-level tests to those others that set a package variable which it only reads.
func (p *Package) Feeders(tests []string) map[string][]string {
	reads, writers := map[string]map[types.Object]bool{}, map[types.Object][]string{}
	for _, test := range tests {
		var written map[types.Object]bool
		reads[test], written = p.variablesOf(test)
		for variable := range written {
			delete(reads[test], variable)
			writers[variable] = append(writers[variable], test)
		}
	}
	feeders := map[string][]string{}
	for _, test := range tests {
		for variable := range reads[test] {
			feeders[test] = append(feeders[test], writers[variable]...)
		}
		slices.Sort(feeders[test])
		feeders[test] = slices.Compact(feeders[test])
	}
	return feeders
}

// variablesOf returns the package variables of the test's own files that a test uses, and those that it sets.
func (p *Package) variablesOf(test string) (used, written map[types.Object]bool) {
	used, written = map[types.Object]bool{}, map[types.Object]bool{}
	for _, function := range p.reachable(test) {
		for name := range nodesOf[*ast.Ident](function.Body) {
			variable, ok := p.info.Uses[name].(*types.Var)
			if ok && variable.Pkg() != nil && variable.Parent() == variable.Pkg().Scope() && p.isOwn(variable.Pos()) {
				if used[variable] = true; p.isWritten(name) {
					written[variable] = true
				}
			}
		}
	}
	return used, written
}

// isWritten reports whether expr, or a part of it, is assigned to.
func (p *Package) isWritten(expr ast.Expr) bool {
	switch parent := p.parents[expr].(type) {
	case *ast.AssignStmt:
		return slices.Contains(parent.Lhs, expr)
	case *ast.IncDecStmt:
		return true
	case *ast.IndexExpr:
		return parent.X == expr && p.isWritten(parent)
	case *ast.SelectorExpr:
		return parent.Sel.Name == "Store" || parent.Sel.Name == "Add" || p.isWritten(parent)
	}
	return false
}

// ChecksAfterSuccess reports whether TestMain branches on the result of m.Run, and so may check something only when
// every test has passed.
func (p *Package) ChecksAfterSuccess() bool {
	isRun := func(call *ast.CallExpr) bool { return calleeName(call.Fun) == "Run" && len(call.Args) == 0 }
	isResult := func(name *ast.Ident) bool {
		return slices.ContainsFunc(p.flows[p.info.Uses[name]], func(f flow) bool { return has(f.value, isRun) })
	}
	return slices.ContainsFunc(p.reachable("TestMain"), func(function *ast.FuncDecl) bool {
		return has(function, func(branch *ast.IfStmt) bool {
			comparison := has(branch.Cond, func(literal *ast.BasicLit) bool { return literal.Value == "0" })
			return comparison && (has(branch.Cond, isRun) || has(branch.Cond, isResult))
		})
	})
}
