package compat

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
)

const llmtestPath = "github.com/org/llm-e2e-action/llmtest"

func TestLLMTestAPI(t *testing.T) {
	// With one importer, both versions mean the same thing by testing.TB.
	imports := compiled(t, root)
	now, err := imports.Import(llmtestPath)
	must(t, err)
	eachRelease(t, "testdata", func(t *testing.T, release string) {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "llmtest.api", read(t, release, "llmtest.api"), 0)
		must(t, err)
		config := types.Config{Importer: imports, IgnoreFuncBodies: true}
		released, err := config.Check(llmtestPath, files, []*ast.File{file}, nil)
		must(t, err)
		for _, change := range apidiff.Changes(released, now).Changes {
			if !change.Compatible {
				t.Errorf("incompatible change to llmtest: %s", change.Message)
			}
		}
	})
}

// compiled returns an importer of packages as the module in tree builds them.
func compiled(t *testing.T, tree string) types.Importer {
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(strings.TrimSpace(string(output(t, tree, "go", "list", "-export", "-f", "{{.Export}}", path))))
	})
}

// declarations returns the exported API of llmtest in tree as Go source. apidiff's own record of an API is binary
// export data, which cannot be reviewed and which later versions of Go need not read.
func declarations(t *testing.T, tree string) []byte {
	pkg, err := compiled(t, tree).Import(llmtestPath)
	must(t, err)
	imports := map[string]bool{}
	qualify := func(other *types.Package) string {
		if other == pkg {
			return ""
		}
		imports[fmt.Sprintf("import %q\n", other.Path())] = true
		return other.Name()
	}
	var body strings.Builder
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			fmt.Fprintln(&body, declaration(object, qualify))
		}
	}
	source, err := format.Source(fmt.Appendf(nil, "// Recorded by TestRecord. Do not edit.\npackage llmtest\n%s%s",
		strings.Join(slices.Sorted(maps.Keys(imports)), ""), &body))
	must(t, err)
	return source
}

func declaration(object types.Object, qualify types.Qualifier) string {
	switch object := object.(type) {
	case *types.Func:
		return types.ObjectString(object, qualify) + " {}"
	case *types.Const:
		source, _, _ := strings.Cut(types.ObjectString(object, qualify), " untyped ")
		return source + " = " + object.Val().ExactString()
	case *types.TypeName:
		if named, ok := object.Type().(*types.Named); ok {
			return typeDeclaration(named, qualify)
		}
	}
	return types.ObjectString(object, qualify)
}

func typeDeclaration(named *types.Named, qualify types.Qualifier) string {
	underlying := named.Underlying()
	if fields, ok := underlying.(*types.Struct); ok {
		underlying = exportedFields(fields)
	}
	source := "type " + types.TypeString(named, qualify) + " " + types.TypeString(underlying, qualify)
	for method := range named.Methods() {
		if signature := method.Signature(); method.Exported() {
			source += fmt.Sprintf("\nfunc (%s) %s%s {}", types.TypeString(signature.Recv().Type(), qualify),
				method.Name(), strings.TrimPrefix(types.TypeString(signature, qualify), "func"))
		}
	}
	return source
}

// exportedFields drops the other fields, but keeps whether the struct can be compared with ==.
func exportedFields(all *types.Struct) *types.Struct {
	fields := slices.DeleteFunc(slices.Collect(all.Fields()), func(field *types.Var) bool { return !field.Exported() })
	if !types.Comparable(all) && types.Comparable(types.NewStruct(fields, nil)) {
		fields = append(fields, types.NewField(token.NoPos, nil, "_", types.NewSlice(types.Typ[types.Int]), false))
	}
	return types.NewStruct(fields, nil)
}
