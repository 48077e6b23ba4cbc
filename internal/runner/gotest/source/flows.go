package source

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A flow is a value that the test's own files put in a variable, a field, a parameter or a channel.
type flow struct {
	value ast.Expr
	// result is which of a call's results is meant, if value is a call.
	result int
	// last is true for the last of several results, which by convention is the error.
	last bool
	// by is the statement or call that passes the value on.
	by ast.Node
}

func (p *Package) object(expr ast.Expr) types.Object {
	if name := lastName(expr); name != nil {
		return p.info.ObjectOf(name)
	}
	return nil
}

// same reports whether two expressions stand for the same value.
func (p *Package) same(a, b ast.Expr) bool {
	return types.ExprString(a) == types.ExprString(b) && p.object(a) == p.object(b)
}

func (p *Package) findFlows(file *ast.File) {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			p.addFlows(node, node.Lhs, node.Rhs)
		case *ast.ValueSpec:
			p.addFlows(node, expressions(node.Names), node.Values)
		case *ast.SendStmt:
			p.addFlows(node, []ast.Expr{node.Chan}, []ast.Expr{node.Value})
		case *ast.RangeStmt:
			p.addFlows(node, []ast.Expr{node.Key, node.Value}, []ast.Expr{node.X, node.X})
		case *ast.CompositeLit:
			p.addFieldFlows(node)
		case *ast.CallExpr:
			for _, function := range p.bodies(node.Fun, 0) {
				p.addFlows(node, fieldNames(signature(function).Params), node.Args)
			}
			// An errgroup's Wait returns what a function that was given to its Go returned.
			if method, ok := node.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "Go" {
				p.addFlows(node, []ast.Expr{method.X}, node.Args)
			}
		}
	}
}

func (p *Package) addFlows(by ast.Node, targets, values []ast.Expr) {
	for i, target := range targets {
		switch object := p.object(target); {
		case object == nil:
		case len(values) == 1 && len(targets) > 1:
			p.flows[object] = append(p.flows[object], flow{values[0], i, i == len(targets)-1, by})
		case i < len(values):
			p.flows[object] = append(p.flows[object], flow{value: values[i], by: by})
		}
	}
}

func (p *Package) addFieldFlows(literal *ast.CompositeLit) {
	record := structOf(p.info.TypeOf(literal))
	for i, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			p.addFlows(literal, []ast.Expr{pair.Key}, []ast.Expr{pair.Value})
		} else if record != nil && i < record.NumFields() {
			p.flows[record.Field(i)] = append(p.flows[record.Field(i)], flow{value: element, by: literal})
		}
	}
}

// reaching returns the flows that expr may have its value from. An assignment on the way to it hides earlier ones.
func (p *Package) reaching(expr ast.Expr) []flow {
	flows := p.flows[p.object(expr)]
	if _, isVariable := expr.(*ast.Ident); !isVariable {
		return flows
	}
	for i, f := range slices.Backward(flows) {
		assignment, ok := f.by.(*ast.AssignStmt)
		if !ok || assignment.End() > expr.Pos() || p.function(assignment) != p.function(expr) {
			continue
		}
		if expr.Pos() < p.parents[assignment].End() {
			return slices.DeleteFunc(slices.Clone(flows[i:]), func(later flow) bool { return later.by.Pos() > expr.Pos() })
		}
	}
	return flows
}

// maxDepth bounds how far values and calls are followed.
const maxDepth = 8

// bodies returns the functions of the test's own files that expr may stand for.
func (p *Package) bodies(expr ast.Expr, depth int) (found []ast.Node) {
	if literal, ok := ast.Unparen(expr).(*ast.FuncLit); ok {
		return []ast.Node{literal}
	}
	if depth > maxDepth/2 {
		return nil
	}
	if call, ok := expr.(*ast.CallExpr); ok {
		for _, maker := range p.bodies(call.Fun, depth+1) {
			for _, f := range p.returned(maker, 0) {
				found = append(found, p.bodies(f.value, depth+1)...)
			}
		}
		return found
	}
	switch object := p.object(expr).(type) {
	case *types.Func:
		receiver := object.Signature().Recv()
		abstract := receiver != nil && types.IsInterface(receiver.Type())
		for _, function := range p.functions[object.Name()] {
			if p.isOwn(function.Pos()) && (function.Name.Pos() == object.Pos() || abstract && function.Recv != nil) {
				found = append(found, function)
			}
		}
	case *types.Var:
		for _, f := range p.flows[object] {
			found = append(found, p.bodies(f.value, depth+1)...)
		}
	}
	return found
}

// returned lists the values that a function gives as one of its results.
func (p *Package) returned(function ast.Node, result int) (flows []flow) {
	names := fieldNames(signature(function).Results)
	for statement := range nodesOf[*ast.ReturnStmt](function) {
		switch {
		case p.function(statement) != function:
		case len(statement.Results) == 1:
			flows = append(flows, flow{value: statement.Results[0], result: result, by: statement})
		case result < len(statement.Results):
			flows = append(flows, flow{value: statement.Results[result], by: statement})
		case result < len(names):
			flows = append(flows, flow{value: names[result], by: statement})
		}
	}
	return flows
}

func signature(function ast.Node) *ast.FuncType {
	if declaration, ok := function.(*ast.FuncDecl); ok {
		return declaration.Type
	}
	return function.(*ast.FuncLit).Type
}

func fieldNames(fields *ast.FieldList) (names []ast.Expr) {
	if fields != nil {
		for _, field := range fields.List {
			names = append(names, expressions(field.Names)...)
		}
	}
	return names
}

func expressions(names []*ast.Ident) (list []ast.Expr) {
	for _, name := range names {
		list = append(list, name)
	}
	return list
}

// received returns the channel that expr receives from, or nil.
func received(expr ast.Expr) ast.Expr {
	if receive, ok := ast.Unparen(expr).(*ast.UnaryExpr); ok && receive.Op == token.ARROW {
		return receive.X
	}
	return nil
}
