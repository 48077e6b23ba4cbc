package source

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// An origin is one way in which an error can come about, with the text that it then has.
type origin struct {
	wording wording
	subject classify.Subject
}

// foreign is an error that the test's own files did not word.
var foreign = origin{anyText, classify.SubjectError}

// A trace follows an error back to its origins.
type trace struct {
	*Package
	// through holds the calls that led to the failure, which tell what a helper's parameters were.
	through []*ast.CallExpr
	// open holds the expressions that are being followed, and steps counts all so far.
	open  map[ast.Expr]bool
	steps int
}

// maxSteps bounds one trace. Whatever is left over counts as foreign.
const maxSteps = 2000

func (p *Package) origins(err ast.Expr, through []*ast.CallExpr) []origin {
	t := trace{Package: p, through: through, open: map[ast.Expr]bool{}}
	return t.follow(flow{value: err})
}

func (t *trace) followAll(flows []flow) (found []origin) {
	for _, f := range flows {
		found = append(found, t.follow(f)...)
	}
	return found
}

func (t *trace) follow(f flow) []origin {
	expr := ast.Unparen(f.value)
	if t.open[expr] || isNothing(expr) {
		return nil
	}
	if t.steps++; t.steps > maxSteps {
		return []origin{foreign}
	}
	t.open[expr] = true
	defer delete(t.open, expr)
	switch expr := expr.(type) {
	case *ast.CallExpr:
		return t.call(expr, f.result)
	case *ast.CompositeLit:
		return t.literal(expr)
	case *ast.UnaryExpr:
		return t.follow(flow{value: expr.X})
	}
	return t.variable(expr)
}

func (t *trace) variable(expr ast.Expr) []origin {
	flows := t.reaching(expr)
	for _, f := range flows {
		if call, ok := f.by.(*ast.CallExpr); ok && slices.Contains(t.through, call) {
			return t.follow(f)
		}
	}
	found := t.followAll(flows)
	// Others may write to a channel or a field, or call a function that was handed to them.
	if variable, ok := t.object(expr).(*types.Var); ok && len(flows) > 0 && !variable.IsField() && t.isOwn(variable.Pos()) {
		if _, isChannel := variable.Type().Underlying().(*types.Chan); !isChannel {
			return found
		}
	}
	return append(found, foreign)
}

func (t *trace) call(call *ast.CallExpr, result int) (found []origin) {
	callees := []ast.Expr{call.Fun}
	switch name := types.ExprString(call.Fun); {
	case makesError(call):
		return t.made(call, call.Args, func(wrapped ast.Expr) wording { return t.printed(call, wrapped) })
	case name == "make":
		return nil
	case name == "errors.Join", name == "append":
		return t.joined(call.Args)
	case calleeName(call.Fun) == "Wait":
		if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			for _, f := range t.flows[t.object(method.X)] {
				callees = append(callees, f.value)
			}
		}
	}
	for _, callee := range callees {
		bodies := t.bodies(callee, 0)
		// A variable or an interface may also hold a function of the application.
		if len(bodies) == 0 || !t.onlyOwn(callee) {
			found = append(found, foreign)
		}
		for _, body := range bodies {
			found = append(found, t.followAll(t.returned(body, result))...)
		}
	}
	return found
}

// onlyOwn reports whether callee can be nothing but a function of the test's own files.
func (t *trace) onlyOwn(callee ast.Expr) bool {
	if function, declared := t.object(callee).(*types.Func); declared {
		receiver := function.Signature().Recv()
		return receiver == nil || !types.IsInterface(receiver.Type())
	}
	return !slices.ContainsFunc(t.flows[t.object(callee)], func(f flow) bool {
		return len(t.bodies(f.value, 0)) == 0 && !isNothing(f.value)
	})
}

// joined is a verdict only if each of its parts is one, since a verdict's wording would hide an error beside it.
func (t *trace) joined(parts []ast.Expr) []origin {
	for _, part := range parts {
		if slices.ContainsFunc(t.follow(flow{value: part}), func(o origin) bool { return o.subject != classify.SubjectVerdict }) {
			return []origin{foreign}
		}
	}
	return []origin{{anyText, classify.SubjectVerdict}}
}

// literal reads a list of errors, or a value of an error type, whose wording is that of its Error method.
func (t *trace) literal(literal *ast.CompositeLit) (found []origin) {
	var parts []ast.Expr
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element = pair.Value
		}
		parts = append(parts, element)
	}
	typ := t.info.TypeOf(literal)
	if _, isList := typ.(*types.Slice); isList {
		return t.joined(parts)
	}
	if !known(typ) || t.errorAmong(parts) != nil {
		return []origin{foreign}
	}
	method, _, _ := types.LookupFieldOrMethod(typ, true, nil, "Error")
	for _, function := range t.functions["Error"] {
		if method != nil && function.Name.Pos() == method.Pos() && t.isOwn(method.Pos()) {
			for _, f := range t.returned(function, 0) {
				found = append(found, t.made(literal, nil, func(ast.Expr) wording { return t.worded(f.value, nil) })...)
			}
			return found
		}
	}
	return []origin{foreign}
}

// made gives the origins of an error that the test's own files word from the given operands.
func (t *trace) made(node ast.Node, operands []ast.Expr, word func(wrapped ast.Expr) wording) (found []origin) {
	if wrapped := t.errorAmong(operands); wrapped != nil {
		for _, inner := range t.follow(flow{value: wrapped}) {
			found = append(found, origin{word(wrapped).with(inner.wording), inner.subject})
		}
		return found
	}
	// An error that is worded in the place of another is no verdict, unless a parser has rejected the answer.
	switch g := strongest(t.guards(node)); {
	case g.subject != classify.SubjectError:
		if g.subject != classify.SubjectNone {
			return []origin{{word(nil), g.subject}}
		}
	case !t.fromParser(g.err):
		for _, replaced := range t.follow(flow{value: g.err}) {
			found = append(found, origin{word(nil), replaced.subject})
		}
		return found
	}
	return []origin{{word(nil), classify.SubjectVerdict}}
}

var parserName = lazy.Compile(`^(?:Unmarshal|Parse\w*|Atoi)$`)

func (p *Package) fromParser(err ast.Expr) bool {
	flows := p.reaching(err)
	if _, isCall := err.(*ast.CallExpr); isCall {
		flows = []flow{{value: err}}
	}
	return len(flows) > 0 && !slices.ContainsFunc(flows, func(f flow) bool {
		call, ok := f.value.(*ast.CallExpr)
		return !ok || !parserName().MatchString(calleeName(call.Fun))
	})
}

// strongest picks the nearest of the guards that say the most.
func strongest(guards []guard) (best guard) {
	for _, g := range guards {
		if g.subject > best.subject || g.subject == best.subject && best.perhaps && !g.perhaps {
			best = g
		}
	}
	return best
}
