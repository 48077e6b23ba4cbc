package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// A guard is a condition under which a statement runs, and what that condition is about.
type guard struct {
	subject classify.Subject
	// err is the error, if that is the subject.
	err ast.Expr
	// perhaps marks one of several conditions, any of which is enough.
	perhaps bool
}

// guards returns the conditions on the way to node within its function, the nearest first.
func (p *Package) guards(node ast.Node) (found []guard) {
	for parent := p.parents[node]; parent != nil && !isFunction(parent); node, parent = parent, p.parents[parent] {
		switch parent := parent.(type) {
		case *ast.IfStmt:
			if node == parent.Body || node == parent.Else {
				found = append(found, p.branch(parent.Cond, node == parent.Body)...)
			}
		case *ast.CaseClause:
			found = append(found, p.caseGuards(parent)...)
		case *ast.CommClause:
			found = append(found, p.receiveGuards(parent)...)
		case *ast.BlockStmt:
			found = append(found, p.earlyExit(parent, node)...)
		}
	}
	return found
}

// branch reads one branch of a condition. What follows `else` may check anything, so no flag accounts for it.
func (p *Package) branch(condition ast.Expr, taken bool) []guard {
	return slices.DeleteFunc(p.condition(condition, taken), func(g guard) bool {
		return !taken && g.subject == classify.SubjectState
	})
}

var negated = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS,
	token.GTR: token.LEQ, token.LEQ: token.GTR, token.LAND: token.LOR, token.LOR: token.LAND,
}

// condition says what went wrong if expr has the given value.
func (p *Package) condition(expr ast.Expr, value bool) []guard {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.UnaryExpr:
		return p.condition(expr.X, !value)
	case *ast.BinaryExpr:
		op := expr.Op
		if !value {
			op = negated[op]
		}
		if op != token.LAND && op != token.LOR {
			return append(p.comparison(expr.X, op, expr.Y), p.comparison(expr.Y, mirrored(op), expr.X)...)
		}
		both := append(p.condition(expr.X, value), p.condition(expr.Y, value)...)
		for i := range both {
			both[i].perhaps = both[i].perhaps || op == token.LOR
		}
		return both
	case *ast.CallExpr:
		if name := types.ExprString(expr.Fun); value && (name == "errors.Is" || name == "errors.As") && len(expr.Args) > 0 {
			return []guard{{subject: classify.SubjectError, err: expr.Args[0]}}
		}
		if !value && p.wantsSuccess(expr) {
			return []guard{{subject: classify.SubjectStatus}}
		}
	}
	if p.isState(ast.Unparen(expr)) {
		return []guard{{subject: classify.SubjectState}}
	}
	return nil
}

func mirrored(op token.Token) token.Token {
	switch op {
	case token.LSS:
		return token.GTR
	case token.LEQ:
		return token.GEQ
	case token.GTR, token.GEQ:
		return token.LSS
	}
	return op
}

// comparison says what is wrong with left if it compares so with right.
func (p *Package) comparison(left ast.Expr, op token.Token, right ast.Expr) []guard {
	number := p.number(right)
	switch inner := ast.Unparen(left).(type) {
	case *ast.CallExpr:
		if calleeName(inner.Fun) == "len" && len(inner.Args) == 1 {
			left = inner.Args[0]
		}
	case *ast.BinaryExpr:
		if inner.Op == token.QUO {
			left, number = inner.X, number*p.number(inner.Y)
			break
		}
		// In (err != nil) != wantErr, either side may be the wrong one.
		either := p.condition(inner, true)
		for i := range either {
			either[i].perhaps = true
		}
		return either
	}
	above := op == token.GTR || op == token.GEQ
	switch {
	case isWanted(left):
	case (op == token.NEQ || op == token.GTR) && isNothing(right) && p.isError(left):
		return []guard{{subject: classify.SubjectError, err: left}}
	case isStatus(left) && (op == token.NEQ && isSuccess(number) || above && number >= 200 || op == token.EQL && number > 400):
		return []guard{{subject: classify.SubjectStatus}}
	case p.isState(left):
		return []guard{{subject: classify.SubjectState}}
	}
	return nil
}

func (p *Package) caseGuards(clause *ast.CaseClause) (found []guard) {
	block := p.parents[clause].(*ast.BlockStmt)
	var tag ast.Expr
	switch statement := p.parents[block].(type) {
	case *ast.SwitchStmt:
		tag = statement.Tag
	case *ast.TypeSwitchStmt:
		for assertion := range nodesOf[*ast.TypeAssertExpr](statement.Assign) {
			tag = assertion.X
		}
	}
	for _, other := range block.List {
		taken := other == clause
		if !taken && clause.List != nil && other.Pos() > clause.Pos() {
			break
		}
		for _, value := range other.(*ast.CaseClause).List {
			switch {
			case tag == nil:
				found = append(found, p.branch(value, taken)...)
			case !taken && clause.List == nil:
				found = append(found, p.comparison(tag, token.NEQ, value)...)
			case !taken:
			case p.isError(tag) && !isNothing(value):
				found = append(found, guard{subject: classify.SubjectError, err: tag})
			default:
				found = append(found, p.comparison(tag, token.EQL, value)...)
			}
		}
	}
	return found
}

var deadlineChannel = lazy.Compile(`^time\.After\(|(?i:ctx|context\(\))\.Done\(\)$|(?i:timer|timeout|deadline)(?:\.C)?$`)

// receiveGuards reads a case of a select that does nothing but fail.
func (p *Package) receiveGuards(clause *ast.CommClause) []guard {
	statement, ok := clause.Comm.(*ast.ExprStmt)
	if !ok || received(statement.X) == nil || slices.ContainsFunc(clause.Body, branches) {
		return nil
	}
	switch {
	case p.isError(statement.X):
		return []guard{{subject: classify.SubjectError, err: statement.X}}
	case deadlineChannel().MatchString(types.ExprString(received(statement.X))):
		return []guard{{subject: classify.SubjectDeadline}}
	}
	return nil
}

func branches(statement ast.Stmt) bool {
	_, ok := statement.(*ast.IfStmt)
	return ok
}

// earlyExit reads an `if err == nil { return }` that is the last condition before node.
func (p *Package) earlyExit(block *ast.BlockStmt, node ast.Node) []guard {
	for _, statement := range slices.Backward(block.List) {
		exit, ok := statement.(*ast.IfStmt)
		if !ok || statement.Pos() >= node.Pos() {
			continue
		}
		fails := has(exit, func(call *ast.CallExpr) bool { return p.values.level(call) == classify.LevelError })
		if fails || len(exit.Body.List) == 0 {
			return nil
		}
		switch exit.Body.List[len(exit.Body.List)-1].(type) {
		case *ast.ReturnStmt, *ast.BranchStmt:
			return p.branch(exit.Cond, false)
		}
		return nil
	}
	return nil
}

var (
	// wantsNoError names the checks of assertion libraries that an error fails. Equal and Len are given a nil or a 0.
	wantsNoError = lazy.AnyOf(`^(?:nil|nilerror|noerr(?:or)?|empty|zero|ok|must\w*|check\w*)f?$`)
	wantsEqual   = lazy.Compile(`^(?:Equal(?:Values)?|Exactly|Len)f?$`)
	wantsBound   = lazy.Compile(`^(?:Less|Greater|BeNumerically)`)
	negation     = lazy.Compile(`^Not|Not$`)
)

// libraryGuards says what a call of an assertion library, whose source is not read, has checked.
func (p *Package) libraryGuards(call *ast.CallExpr) []guard {
	name, operands := calleeName(call.Fun), p.checked(call)
	if len(operands) == 0 {
		return nil
	}
	switch matcher := types.ExprString(call); {
	case name == "True", name == "Truef", name == "Assert" && len(operands) == 1, strings.Contains(matcher, "To(BeTrue()"):
		return p.condition(operands[0], false)
	case name == "False", name == "Falsef", strings.Contains(matcher, "To(BeFalse()"):
		return p.condition(operands[0], true)
	case p.wantsSuccess(call):
		return []guard{{subject: classify.SubjectStatus}}
	case wantsNoError().MatchString(name) && p.isError(operands[0]):
		return []guard{{subject: classify.SubjectError, err: operands[0]}}
	case wantsEqual().MatchString(name) && len(operands) > 1:
		return append(p.comparison(operands[0], token.NEQ, operands[1]), p.comparison(operands[1], token.NEQ, operands[0])...)
	case p.isState(operands[0]):
		return []guard{{subject: classify.SubjectState}}
	}
	return nil
}

// checked returns the operands of a check, or for gomega those of its Expect.
func (p *Package) checked(call *ast.CallExpr) []ast.Expr {
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		if expect, ok := method.X.(*ast.CallExpr); ok && slices.Contains([]string{"Expect", "Ω"}, calleeName(expect.Fun)) {
			return expect.Args
		}
	}
	return slices.DeleteFunc(slices.Clone(call.Args), p.values.holds)
}

// wantsSuccess reports whether call holds an HTTP status against a successful one, or against an upper bound.
func (p *Package) wantsSuccess(call *ast.CallExpr) bool {
	operands := p.checked(call)
	bounded := has(call, func(name *ast.Ident) bool { return wantsBound().MatchString(name.Name) })
	return !negation().MatchString(calleeName(call.Fun)) && slices.ContainsFunc(operands[:min(len(operands), 2)], isStatus) &&
		has(call, func(expr ast.Expr) bool { return isSuccess(p.number(expr)) || bounded && p.number(expr) >= 299 })
}
