package source

import "go/ast"

// Gated reports whether a top-level test may stop early because a subtest failed: it, or a function of its package that
// it uses, reads the result of Run or calls Failed before clean-up. Methods are matched by name alone, so the answer
// errs towards true.
func (p *Package) Gated(topLevelTest string) bool {
	search := gateSearch{Package: p, seen: map[string]bool{}, discarded: map[ast.Expr]bool{}}
	search.follow(topLevelTest)
	return search.found
}

type gateSearch struct {
	*Package
	seen map[string]bool
	// discarded are the expressions whose value goes unused.
	discarded map[ast.Expr]bool
	found     bool
}

func (s *gateSearch) follow(name string) {
	if s.seen[name] {
		return
	}
	s.seen[name] = true
	for _, function := range s.functions[name] {
		ast.Inspect(function.Body, s.visit)
	}
}

func (s *gateSearch) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.DeferStmt:
		return false
	case *ast.ExprStmt:
		s.discarded[node.X] = true
	case *ast.AssignStmt:
		if name, ok := node.Lhs[0].(*ast.Ident); ok && name.Name == "_" && len(node.Lhs) == 1 {
			s.discarded[node.Rhs[0]] = true
		}
	case *ast.Ident:
		s.follow(node.Name)
	case *ast.CallExpr:
		switch calleeName(node.Fun) {
		case "Cleanup":
			return false
		case "Failed":
			s.found = s.found || len(node.Args) == 0
		case "Run":
			s.found = s.found || !s.discarded[node] && s.runsSubtest(node)
		}
	}
	return !s.found
}

// runsSubtest tells t.Run(name, f) and a suite's s.Run(name, f) from the likes of agent.Run(ctx, prompt).
func (s *gateSearch) runsSubtest(run *ast.CallExpr) bool {
	method, ok := run.Fun.(*ast.SelectorExpr)
	if !ok || len(run.Args) != 2 {
		return false
	}
	body, ok := run.Args[1].(*ast.FuncLit)
	return s.values.holds(method.X) || ok && body.Type.Results == nil && body.Type.Params.NumFields() == 0
}
