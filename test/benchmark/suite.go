package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A suite is generated test code. A failing test leaves a file in $STATE, and passes once it finds it.
type suite struct {
	python bool
	// files are Go packages or Python modules, each with so many tests.
	files, tests int
	each         time.Duration
	// output is how many bytes each test prints.
	output int
	// Every failEvery-th test fails once; with failTwice, the first of them fails twice.
	failEvery int
	failTwice bool
	// table makes the tests parallel subtests of a few functions, which compile faster than thousands.
	table, parallel bool
}

func (s suite) failures(test int) int {
	switch {
	case s.failEvery == 0 || test%s.failEvery != 0:
		return 0
	case s.failTwice && test == 0:
		return 2
	}
	return 1
}

const goHeader = `package p

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

var output = strings.Repeat(strings.Repeat("word ", 19)+"end.\n", %d/100)

func work(t *testing.T, failures int) {
	if %t {
		t.Parallel()
	}
	time.Sleep(%d)
	if output != "" {
		t.Log(output)
	}
	for i := range failures {
		mark := fmt.Sprint(os.Getenv("STATE"), "/%d", strings.ReplaceAll(t.Name(), "/", "-"), "-", i)
		if file, err := os.OpenFile(mark, os.O_CREATE|os.O_EXCL, 0o644); err == nil {
			file.Close()
			t.Fatal("answer = Lyon, want Paris")
		}
	}
}
`

const goTable = `
func TestTable%d(t *testing.T) {
	for i := range %d {
		t.Run(fmt.Sprint(i), func(t *testing.T) { work(t, max(0, 1-i%%%d)) })
	}
}
`

const pythonHeader = `import os, pathlib, time

def work(name, fails):
    time.sleep(%g)
    mark = pathlib.Path(os.environ["STATE"], name)
    if fails and not mark.exists():
        mark.touch()
        assert "Lyon" == "Paris"
`

func (s suite) write(dir string) error {
	files := map[string]string{"go.mod": "module example.com/benchmark\n\ngo 1.25\n"}
	for file := range s.files {
		var code strings.Builder
		name := fmt.Sprintf("p%d/p_test.go", file)
		switch {
		case s.python:
			name = fmt.Sprintf("test_%d.py", file)
			fmt.Fprintf(&code, pythonHeader, s.each.Seconds())
			for test := range s.tests {
				fmt.Fprintf(&code, "\ndef test_%d():\n    work('%d-%[1]d', %[3]d)\n", test, file, s.failures(test))
			}
		case s.table:
			const functions = 5
			fmt.Fprintf(&code, goHeader, s.output, true, s.each, file)
			for function := range functions {
				fmt.Fprintf(&code, goTable, function, s.tests/functions, s.failEvery)
			}
		default:
			fmt.Fprintf(&code, goHeader, s.output, s.parallel, s.each, file)
			for test := range s.tests {
				fmt.Fprintf(&code, "\nfunc Test%d(t *testing.T) { work(t, %d) }\n", test, s.failures(file*s.tests+test))
			}
		}
		files[name] = code.String()
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			return err
		}
	}
	return nil
}
