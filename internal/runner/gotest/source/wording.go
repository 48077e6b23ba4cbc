package source

import (
	"go/ast"
	"go/constant"
	"go/token"
	"regexp"
	"strings"
	"unicode"

	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// A wording is a text as the source gives it: fixed parts, with marks for the operands between them.
type wording string

const (
	// anyText stands for an operand.
	anyText = "\x00"
	// slot stands for the one operand that is of interest.
	slot = "\x01"
)

var verb = lazy.Compile(`%[-+# \d.*\[\]]*[a-zA-Z%]`)

// printed is what a call in the manner of Printf or Println prints. subject is the operand for the slot, or nil.
func (p *Package) printed(call *ast.CallExpr, subject ast.Expr) wording {
	if !strings.HasSuffix(calleeName(call.Fun), "f") || len(call.Args) == 0 {
		operands := make([]string, len(call.Args))
		for i, arg := range call.Args {
			operands[i] = string(p.worded(arg, subject))
		}
		return wording(strings.Join(operands, " "))
	}
	operands := call.Args[1:]
	return wording(verb().ReplaceAllStringFunc(string(p.worded(call.Args[0], subject)), func(verb string) string {
		if verb == "%%" {
			return "%"
		}
		if len(operands) == 0 {
			return anyText
		}
		operand := operands[0]
		operands = operands[1:]
		switch {
		case !strings.Contains(string(p.worded(operand, subject)), slot):
			return anyText
		case verb == "%v", verb == "%+v", verb == "%s", verb == "%w":
			return string(p.worded(operand, subject))
		}
		return anyText + slot + anyText
	}))
}

// worded is the wording of a string or an error.
func (p *Package) worded(expr, subject ast.Expr) wording {
	if subject != nil && p.same(withoutErrorCall(expr), subject) {
		return slot
	}
	if value := p.info.Types[expr].Value; value != nil && value.Kind() == constant.String {
		return wording(constant.StringVal(value))
	}
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BinaryExpr:
		if expr.Op == token.ADD {
			return p.worded(expr.X, subject) + p.worded(expr.Y, subject)
		}
	case *ast.CallExpr:
		if calleeName(expr.Fun) == "Sprintf" || makesError(expr) {
			return p.printed(expr, subject)
		}
	}
	return anyText
}

// with puts another wording in the slot.
func (w wording) with(inner wording) wording {
	return wording(strings.ReplaceAll(string(w), slot, string(inner)))
}

func (w wording) hasSlot() bool { return strings.Contains(string(w), slot) }

// fits reports whether text has the fixed parts of w.
func (w wording) fits(text string) bool {
	literals := strings.Split(strings.TrimRight(string(w.with(anyText)), "\n"), anyText)
	rest, ok := strings.CutPrefix(strings.TrimRight(text, "\n"), literals[0])
	if !ok || len(literals) == 1 {
		return ok && rest == ""
	}
	last := len(literals) - 1
	for _, literal := range literals[1:last] {
		if _, rest, ok = strings.Cut(rest, literal); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, literals[last])
}

// inSlot returns what text has in the place of the slot.
func (w wording) inSlot(text string) string {
	marks := strings.NewReplacer(anyText, `.*?`, slot, `(.*)`)
	pattern, err := regexp.Compile(`(?s)^` + marks.Replace(regexp.QuoteMeta(strings.TrimRight(string(w), "\n"))) + `\n*$`)
	if err != nil {
		return ""
	}
	if match := pattern.FindStringSubmatch(text); len(match) > 1 {
		return match[1]
	}
	return ""
}

// letters measures how much of a text w accounts for. Punctuation is left out, since any error has its colons.
func (w wording) letters() (count int) {
	for _, r := range w {
		if unicode.IsLetter(r) {
			count++
		}
	}
	return count
}
