package source

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// A loader checks the types of a package, and of the packages of its module that it imports directly.
type loader struct {
	*Package
	root, module string
	byDir        map[string]*types.Package
	// helpers are the files of imported packages that import package testing.
	helpers []*ast.File
}

// load returns the files of dir, and the test helpers that they import.
func (p *Package) load(dir string) (files []*ast.File) {
	l := &loader{Package: p, byDir: map[string]*types.Package{}}
	l.root, l.module = findModule(dir)
	byName := p.parse(dir, true)
	// A package sorts before its _test package, which may import it.
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		checked := p.check(byName[name], types.Config{Importer: l})
		if l.byDir[dir] == nil {
			l.byDir[dir] = checked
		}
		files = append(files, byName[name]...)
	}
	return append(files, l.helpers...)
}

var errNotRead = errors.New("only the module's own packages are read")

// Import implements [types.Importer].
func (l *loader) Import(importPath string) (*types.Package, error) {
	below, inModule := strings.CutPrefix(importPath+"/", l.module+"/")
	if !inModule {
		return nil, errNotRead
	}
	dir := filepath.Join(l.root, below)
	if l.byDir[dir] != nil {
		return l.byDir[dir], nil
	}
	for name, files := range l.parse(dir, false) {
		if name != "main" {
			helpers := slices.DeleteFunc(slices.Clone(files), func(file *ast.File) bool { return !l.isOwn(file.Pos()) })
			l.helpers = append(l.helpers, helpers...)
			l.byDir[dir] = l.check(files, types.Config{IgnoreFuncBodies: len(helpers) == 0})
			return l.byDir[dir], nil
		}
	}
	return nil, errNotRead
}

// check goes on after errors, since every use of a package that was not read is one.
func (p *Package) check(files []*ast.File, config types.Config) *types.Package {
	config.Error = func(error) {}
	checked, _ := config.Check(files[0].Name.Name, p.positions, files, &p.info)
	return checked
}

// parse returns the files of dir by the name of their package.
func (p *Package) parse(dir string, withTests bool) map[string][]*ast.File {
	byName := map[string][]*ast.File{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		isTest := strings.HasSuffix(entry.Name(), "_test.go")
		if !strings.HasSuffix(entry.Name(), ".go") || isTest && !withTests {
			continue
		}
		file, err := parser.ParseFile(p.positions, filepath.Join(dir, entry.Name()), nil, parser.SkipObjectResolution)
		if err == nil {
			byName[file.Name.Name] = append(byName[file.Name.Name], file)
			p.own[p.positions.File(file.Pos())] = isTest || imports(file.Imports, "testing")
		}
	}
	return byName
}

var moduleLine = lazy.Compile(`(?m)^module\s+"?([^\s"]+)`)

func findModule(dir string) (root, module string) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		data, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
		if match := moduleLine().FindSubmatch(data); match != nil {
			return dir, string(match[1])
		}
	}
	return "", ""
}
