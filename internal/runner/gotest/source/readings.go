package source

import (
	"go/ast"
	"slices"

	"github.com/org/llm-e2e-action/internal/classify"
)

// A reading is one way in which the source can have printed an entry.
type reading struct {
	level   classify.Level
	subject classify.Subject
	// call is the wording of the call, with a slot for the error if it prints one.
	call wording
	// weight says how well the reading accounts for the text. The heaviest is believed.
	weight int
}

// benefitOfDoubt is how many letters more a wording must account for to be believed over an error that fits too.
const benefitOfDoubt = 2

// readings returns the ways in which the last of the calls can have printed text, itself or through helpers. Each of
// the calls is made by the helper that the one before it called.
func (p *Package) readings(calls []*ast.CallExpr, text string) (found []reading) {
	call := calls[len(calls)-1]
	if level := p.values.level(call); level != classify.LevelUnknown {
		if !p.printed(call, nil).fits(text) {
			return nil
		}
		if level == classify.LevelLog && !p.explainsFailure(call) {
			return []reading{{level: level, weight: p.printed(call, nil).letters() + benefitOfDoubt}}
		}
		return p.failureReadings(calls, nil, text)
	}
	for _, helper := range p.helpers(call) {
		for inner := range nodesOf[*ast.CallExpr](helper) {
			if len(calls) < maxDepth/2 && !slices.Contains(calls, inner) {
				found = append(found, p.readings(append(slices.Clip(calls), inner), text)...)
			}
		}
	}
	return found
}

// helpers returns the functions that call runs and that call Helper, so that go gives their entries the line of call.
func (p *Package) helpers(call *ast.CallExpr) []ast.Node {
	functions := p.bodies(call.Fun, 0)
	for _, arg := range call.Args {
		if literal, ok := arg.(*ast.FuncLit); ok {
			functions = append(functions, literal)
		}
	}
	return slices.DeleteFunc(functions, func(function ast.Node) bool {
		return !has(function, func(inner *ast.CallExpr) bool { return calleeName(inner.Fun) == "Helper" })
	})
}

// explainsFailure reports whether Fail or FailNow follows a call of Log, with no condition between them.
func (p *Package) explainsFailure(log *ast.CallExpr) bool {
	return slices.ContainsFunc(p.siblings(log), func(call *ast.CallExpr) bool {
		return call.Pos() > log.Pos() && p.values.failsSilently(call)
	})
}

// siblings returns the calls that are statements of the same block as call.
func (p *Package) siblings(call *ast.CallExpr) (calls []*ast.CallExpr) {
	block := p.parents[p.parents[call]]
	for other := range nodesOf[*ast.CallExpr](block) {
		if _, isStatement := p.parents[other].(*ast.ExprStmt); isStatement && p.parents[p.parents[other]] == block {
			calls = append(calls, other)
		}
	}
	return calls
}

// failureReadings reads a failure that the last of the calls raised. guards are what that call checks itself.
func (p *Package) failureReadings(calls []*ast.CallExpr, guards []guard, text string) []reading {
	for _, call := range slices.Backward(calls) {
		guards = append(guards, p.guards(call)...)
	}
	call := calls[len(calls)-1]
	prints := p.values.level(call) != classify.LevelUnknown
	g := strongest(guards)
	if err := p.errorAmong(call.Args); prints && err != nil && g.subject != classify.SubjectError {
		g = guard{subject: classify.SubjectError, err: err, perhaps: true}
	}
	plain := reading{level: classify.LevelError, subject: strongest(withoutErrors(guards)).subject}
	if prints {
		plain.weight = p.printed(call, nil).letters()
	}
	if g.subject == classify.SubjectError {
		printed := p.printedError(calls, g.err)
		if !g.perhaps || !printsNoError(printed, text) {
			return errorReadings(p.origins(g.err, calls), printed, text, plain.weight)
		}
	}
	for _, operand := range call.Args {
		if prints && p.holdsError(operand) && !isWanted(operand) {
			if printed := p.printed(call, operand); printed.with(anyText+"{"+anyText).fits(text) && !printsNil(printed, text) {
				return errorReadings([]origin{foreign}, printed, text, plain.weight)
			}
		}
	}
	return []reading{plain}
}

func withoutErrors(guards []guard) []guard {
	return slices.DeleteFunc(slices.Clone(guards), func(g guard) bool { return g.subject == classify.SubjectError })
}

// printedError is the wording of a failure, with a slot where it prints err.
func (p *Package) printedError(calls []*ast.CallExpr, err ast.Expr) wording {
	call, printed := calls[len(calls)-1], wording(anyText)
	if p.values.level(call) != classify.LevelUnknown {
		printed = p.printed(call, err)
	}
	passesError := func(call *ast.CallExpr) bool {
		return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return p.worded(arg, err).hasSlot() })
	}
	if !printed.hasSlot() && slices.ContainsFunc(calls, passesError) {
		return anyText + slot + anyText
	}
	return printed
}

// printsNoError reports whether text shows that the error in the slot was nil or empty.
func printsNoError(printed wording, text string) bool {
	if !printed.hasSlot() {
		return false
	}
	return slices.Contains([]string{"", `""`, "[]"}, printed.inSlot(text)) ||
		slices.ContainsFunc([]wording{"<nil>", "%!s(<nil>)", "%!w(<nil>)"}, func(none wording) bool {
			return printed.with(none).fits(text)
		})
}

func printsNil(printed wording, text string) bool {
	return printed.with(anyText+"<nil>"+anyText).fits(text) || printed.with(anyText+"(nil)"+anyText).fits(text)
}

// errorReadings has a reading for each origin whose wording fits. An error that fits none of them is foreign.
func errorReadings(origins []origin, printed wording, text string, weight int) (found []reading) {
	for _, o := range origins {
		if !printed.with(o.wording).fits(text) {
			continue
		}
		r := reading{level: classify.LevelError, subject: o.subject, call: printed, weight: weight}
		if printed.hasSlot() {
			r.weight += o.wording.letters()
		}
		if o.subject != classify.SubjectVerdict {
			r.weight += benefitOfDoubt
		}
		found = append(found, r)
	}
	if found == nil {
		return []reading{{level: classify.LevelError, subject: classify.SubjectError, call: printed, weight: weight - 1}}
	}
	return found
}
