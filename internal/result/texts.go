package result

import (
	"reflect"
	"strings"

	"github.com/org/llm-e2e-action/internal/text"
)

// A Form says how a text is shortened. A field names its form in the struct tag "text".
type Form string

// A field without the tag is a Line. A Whole text, such as a name that history is keyed on, is never cut.
const (
	Line   Form = ""
	Whole  Form = "whole"
	Output Form = "output"
	Answer Form = "answer"
)

// EachText replaces every text below pointer with what change makes of it. It finds the texts by reflection, so that a
// new field is masked and bounded without being listed anywhere. Named string types, such as [Kind], hold our own
// constants and are left alone.
func EachText(pointer any, change func(string, Form) string) {
	eachText(reflect.ValueOf(pointer), Line, change)
}

func eachText(v reflect.Value, form Form, change func(string, Form) string) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() && v.CanSet() {
			v.SetString(change(v.String(), form))
		}
	case reflect.Pointer:
		eachText(v.Elem(), form, change)
	case reflect.Slice:
		for i := range v.Len() {
			eachText(v.Index(i), form, change)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); !field.IsZero() {
				eachText(field, Form(v.Type().Field(i).Tag.Get("text")), change)
			}
		}
	}
}

// OutputLimit is how many bytes of an attempt's output are kept. docs/formats.md states all of the limits.
const OutputLimit = 16 << 10

// Limits are the most bytes that are kept of each form of text. A form that is absent is kept whole.
type Limits map[Form]int

// Cut shortens s to the limit of its form.
func (l Limits) Cut(s string, form Form) string {
	switch limit, bounded := l[form]; {
	case !bounded:
		return s
	case form == Line:
		// The copy lets go of the long text.
		return strings.Clone(text.Clip(text.OneLine(s), limit))
	default:
		return strings.Clone(text.HeadTail(s, limit))
	}
}

// The limits for a run in progress, and for a saved one, whose tests may have asked to keep their answers whole.
var (
	UsualLimits       = Limits{Line: 1000, Output: OutputLimit, Answer: 4 << 10}
	WholeAnswerLimits = Limits{Line: 1000, Output: OutputLimit}
)
