package source

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/classify"
)

// A call is one use of Log, Error, Fatal or their formatting forms on a test value.
type call struct {
	level classify.Level
	// line is that of the opening parenthesis, which is the one that go reports.
	line int
	// literals are the fixed parts of what it prints; any text may lie between two.
	literals []string
	// callsHelper is set if an operand hands the test on, and so may fail it from this line.
	callsHelper bool
}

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

// passedIn reports whether any of the expressions passes a test to a function.
func (v testValues) passedIn(exprs []ast.Expr) bool {
	for _, expr := range exprs {
		for call := range nodesOf[*ast.CallExpr](expr) {
			if slices.ContainsFunc(call.Args, v.holds) {
				return true
			}
		}
	}
	return false
}

func findCalls(positions *token.FileSet, file *ast.File, values testValues) (calls []call) {
	for expr := range nodesOf[*ast.CallExpr](file) {
		method, ok := expr.Fun.(*ast.SelectorExpr)
		if level, prints := levels[calleeName(expr.Fun)]; ok && prints && len(expr.Args) > 0 && values.holds(method.X) {
			literals := strings.Split(strings.TrimRight(printed(expr), "\n"), anyText)
			calls = append(calls, call{level, positions.Position(expr.Lparen).Line, literals, values.passedIn(expr.Args)})
		}
	}
	return calls
}

// anyText stands for an operand while a call's output is pieced together.
const anyText = "\x00"

var verb = regexp.MustCompile(`%[-+# \d.*\[\]]*[a-zA-Z%]`)

// printed is what a call in the manner of Printf or Println prints.
func printed(expr *ast.CallExpr) string {
	if strings.HasSuffix(calleeName(expr.Fun), "f") {
		return verb.ReplaceAllStringFunc(constant(expr.Args[0]), func(verb string) string {
			if verb == "%%" {
				return "%"
			}
			return anyText
		})
	}
	operands := make([]string, len(expr.Args))
	for i, arg := range expr.Args {
		operands[i] = constant(arg)
	}
	return strings.Join(operands, " ")
}

func constant(expr ast.Expr) string {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		if value, err := strconv.Unquote(expr.Value); err == nil && expr.Kind == token.STRING {
			return value
		}
	case *ast.BinaryExpr:
		if expr.Op == token.ADD {
			return constant(expr.X) + constant(expr.Y)
		}
	case *ast.CallExpr:
		if calleeName(expr.Fun) == "Sprintf" && len(expr.Args) > 0 {
			return printed(expr)
		}
	}
	return anyText
}

// couldPrint reports whether text fits the call's literals.
func (c call) couldPrint(text string) bool {
	rest, ok := strings.CutPrefix(text, c.literals[0])
	if !ok || len(c.literals) == 1 {
		return ok && rest == ""
	}
	last := len(c.literals) - 1
	for _, literal := range c.literals[1:last] {
		if _, rest, ok = strings.Cut(rest, literal); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, c.literals[last])
}

// distinctive reports whether the call's own words start what it prints, or
// are enough of it that another call is unlikely to print them by chance.
func (c call) distinctive() bool {
	return len(strings.TrimSpace(c.literals[0])) >= 3 || len(strings.Join(c.literals, "")) >= 10
}
