package source

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/text/lazy"
)

var (
	errorName = lazy.Compile(`^err[A-Z]|(?:[eE]rrs?|Error)\d*$`)
	// vagueName is an error's only if it is also compared with nil.
	vagueName = lazy.Compile(`^(?:e|cause|failure|problem)\d*$`)
	// textFunction works on a string, and so on the answer.
	textFunction = lazy.Compile(`^(?:strings|bytes|slices|regexp|maps)\.`)
	// errorField holds the text of an error, whatever its type.
	errorField = lazy.Compile(`^(?i:(?:last)?err(?:or)?(?:msg|message|text)?)$`)
	// errorFunction is a function of another module that returns only an error.
	errorFunction = lazy.Compile(`^(?:Err|Wait|Run|Start|Close|Do|Send|Ping|Decode|Unmarshal|Cause|Unwrap)$`)
	wantedName    = lazy.AnyOf(`^(?:want|exp)`)
	statusName    = lazy.AnyOf(`status(?:code)?$`, `^(?:http|resp|got)?code$`)
	// stateName says how a piece of work ended. A judge's Pass or a check's Found says nothing of that.
	stateName = lazy.AnyOf(`^(?:is|has)?(?:ok|success(?:ful)?|succeeded|done|completed?|finished|failed|errored|error|healthy|ready)$`,
		`(?:phase|state|status|outcome|finishreason|stopreason)$`, `^(?:exit\w*|(?:return)?code|rc)$`)
)

var errorInterface = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

// isError reports whether expr is an error or a list of errors: by its type, or else by its name or where it came from.
func (p *Package) isError(expr ast.Expr) bool {
	expr = ast.Unparen(expr)
	if field, ok := expr.(*ast.SelectorExpr); ok && errorField().MatchString(field.Sel.Name) {
		return true
	}
	if typ := p.info.TypeOf(expr); known(typ) {
		return isErrorType(typ)
	}
	if channel := received(expr); channel != nil {
		return errorName().MatchString(calleeName(channel))
	}
	if call, ok := expr.(*ast.CallExpr); ok {
		return returnsError(call)
	}
	if errorName().MatchString(calleeName(expr)) || vagueName().MatchString(calleeName(expr)) && p.comparedWithNil(expr) {
		return true
	}
	return slices.ContainsFunc(p.reaching(expr), func(f flow) bool {
		if call, ok := f.value.(*ast.CallExpr); ok {
			return f.last && p.comparedWithNil(expr) || isOnlyResult(f) && returnsError(call)
		}
		return errorName().MatchString(calleeName(cmp.Or(received(f.value), f.value))) && !p.isFlag(expr)
	})
}

func (p *Package) comparedWithNil(expr ast.Expr) bool {
	function := p.function(expr)
	return function != nil && has(function, func(comparison *ast.BinaryExpr) bool {
		return calleeName(comparison.Y) == "nil" && p.same(comparison.X, expr)
	})
}

func isOnlyResult(f flow) bool {
	assignment, ok := f.by.(*ast.AssignStmt)
	return ok && len(assignment.Lhs) == len(assignment.Rhs)
}

func returnsError(call *ast.CallExpr) bool {
	return makesError(call) || errorFunction().MatchString(calleeName(call.Fun))
}

// makesError recognises errors.New and fmt.Errorf, and the packages that imitate them.
func makesError(call *ast.CallExpr) bool {
	return slices.Contains([]string{"errors.New", "errors.Errorf", "fmt.Errorf", "xerrors.New", "xerrors.Errorf"},
		types.ExprString(call.Fun))
}

// known is false for a type from a package that was not read.
func known(typ types.Type) bool {
	if pointer, ok := typ.(*types.Pointer); ok {
		typ = pointer.Elem()
	}
	return typ != nil && typ.Underlying() != types.Typ[types.Invalid]
}

func isErrorType(typ types.Type) bool {
	if list, ok := typ.(*types.Slice); ok {
		typ = list.Elem()
	}
	return known(typ) && hasMethod(typ, "Error") && types.Implements(typ, errorInterface)
}

func hasMethod(typ types.Type, name string) bool {
	return types.NewMethodSet(typ).Lookup(nil, name) != nil
}

func structOf(typ types.Type) *types.Struct {
	if pointer, ok := typ.(*types.Pointer); ok {
		typ = pointer.Elem()
	}
	if typ == nil {
		return nil
	}
	record, _ := typ.Underlying().(*types.Struct)
	return record
}

// holdsError reports whether expr is a struct that prints an error among its fields.
func (p *Package) holdsError(expr ast.Expr) bool {
	typ := p.info.TypeOf(expr)
	record := structOf(typ)
	return record != nil && !hasMethod(typ, "String") && slices.ContainsFunc(slices.Collect(record.Fields()),
		func(field *types.Var) bool { return field.Type().Underlying() == errorInterface })
}

// withoutErrorCall turns err.Error() into err.
func withoutErrorCall(expr ast.Expr) ast.Expr {
	if call, ok := expr.(*ast.CallExpr); ok && len(call.Args) == 0 {
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "Error" {
			return method.X
		}
	}
	return expr
}

// errorAmong returns the first of the operands that prints an error which the test did not ask for, or nil.
func (p *Package) errorAmong(operands []ast.Expr) ast.Expr {
	for _, operand := range operands {
		var inner []ast.Expr
		switch operand := operand.(type) {
		case *ast.BinaryExpr:
			inner = []ast.Expr{operand.X, operand.Y}
		case *ast.CallExpr:
			if strings.HasPrefix(calleeName(operand.Fun), "Sprint") {
				inner = operand.Args
			}
		}
		if err := p.errorAmong(inner); err != nil {
			return err
		}
		if err := withoutErrorCall(operand); (err != operand || p.isError(err)) && !isWanted(err) {
			return err
		}
	}
	return nil
}

func isWanted(expr ast.Expr) bool { return wantedName().MatchString(calleeName(expr)) }

// valueName is the name of a variable, a field or a getter.
func valueName(expr ast.Expr) string {
	if call, ok := ast.Unparen(expr).(*ast.CallExpr); ok && len(call.Args) == 0 {
		return strings.TrimPrefix(calleeName(call.Fun), "Get")
	}
	return calleeName(expr)
}

func isStatus(expr ast.Expr) bool { return statusName().MatchString(valueName(expr)) }

// isState reports whether expr is a flag, a phase or an exit code. A flag that the test worked out itself is a check on
// the answer, whatever its name.
func (p *Package) isState(expr ast.Expr) bool {
	workedOut := func(f flow) bool {
		call, isCall := f.value.(*ast.CallExpr)
		return !isCall || isOnlyResult(f) || textFunction().MatchString(types.ExprString(call.Fun))
	}
	if _, isVariable := expr.(*ast.Ident); isVariable && p.isFlag(expr) && slices.ContainsFunc(p.reaching(expr), workedOut) {
		return false
	}
	return stateName().MatchString(valueName(expr))
}

func (p *Package) isFlag(expr ast.Expr) bool {
	return strings.EqualFold(valueName(expr), "ok") || p.info.TypeOf(expr) == types.Typ[types.Bool]
}

var statusConstants = map[string]int{
	"StatusOK": 200, "StatusCreated": 201, "StatusAccepted": 202, "StatusNoContent": 204, "StatusMultipleChoices": 300,
	"StatusBadRequest": 400, "StatusUnauthorized": 401, "StatusForbidden": 403, "StatusTooManyRequests": 429,
	"StatusInternalServerError": 500, "StatusBadGateway": 502, "StatusServiceUnavailable": 503, "StatusGatewayTimeout": 504,
}

// number is the value of a constant such as 200, "200 OK" or http.StatusOK, or 0.
func (p *Package) number(expr ast.Expr) int {
	value := p.info.Types[expr].Value
	if value == nil {
		return statusConstants[calleeName(expr)]
	}
	digits := value.String()
	if value.Kind() == constant.String {
		digits, _, _ = strings.Cut(constant.StringVal(value), " ")
	}
	number, _ := strconv.Atoi(digits)
	return number
}

func isSuccess(status int) bool { return status >= 200 && status <= 207 }

func isNothing(expr ast.Expr) bool {
	return slices.Contains([]string{"nil", `""`, "0"}, types.ExprString(expr))
}
