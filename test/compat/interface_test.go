package compat

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

var record = flag.String("record", "", "write the interface of this tag or commit to the folder of its name in testdata")

// TestRecord is the only test here that needs git.
func TestRecord(t *testing.T) {
	if *record == "" {
		t.Skip("runs only with -record")
	}
	tree, release := t.TempDir(), filepath.Join("testdata", *record)
	write(t, tree, "release.tar", output(t, root, "git", "archive", *record))
	output(t, tree, "tar", "-xf", "release.tar")
	names, err := json.MarshalIndent(readInterface(t, tree), "", " ")
	must(t, err)
	must(t, os.MkdirAll(release, 0o755))
	write(t, release, "interface.json", append(names, '\n'))
	write(t, release, "llmtest.api", declarations(t, tree))
}

// An iface is the public names of a checkout, other than those of llmtest.
type iface struct {
	Actions map[string]action          `json:"actions"`
	Clients map[string]map[string]bool `json:"clients"`
}

type action struct {
	Inputs map[string]struct {
		Default  string `json:"default"`
		Required bool   `json:"required,omitempty"`
	} `json:"inputs"`
	Outputs map[string]struct{} `json:"outputs"`
}

// clientExports finds the public names in each client's entry file.
var clientExports = map[string]*regexp.Regexp{
	"clients/python/src/llm_e2e/__init__.py": regexp.MustCompile(`(?m)^    "(\w+)",$`), // the items of __all__
	"clients/js/src/index.js":                regexp.MustCompile(`(?m)^exports\.(\w+) =`),
	"clients/js/src/index.d.ts":              regexp.MustCompile(`(?m)^export (?:\{ \w+ as|\w+) (\w+)`),
}

func readInterface(t *testing.T, tree string) iface {
	t.Helper()
	found := iface{map[string]action{}, map[string]map[string]bool{}}
	for _, file := range []string{"action.yml", "host/action.yml"} {
		var a action
		must(t, yaml.Unmarshal(read(t, tree, file), &a))
		found.Actions[file] = a
	}
	for file, export := range clientExports {
		found.Clients[file] = map[string]bool{}
		for _, match := range export.FindAllSubmatch(read(t, tree, file), -1) {
			found.Clients[file][string(match[1])] = true
		}
		if len(found.Clients[file]) == 0 {
			t.Fatalf("nothing in %s matches %s", file, export)
		}
	}
	return found
}

func TestInputsOutputsAndClientNames(t *testing.T) {
	current := readInterface(t, root)
	now, err := json.Marshal(current)
	must(t, err)
	eachRelease(t, "testdata", func(t *testing.T, release string) {
		jsonValues(t, read(t, release, "interface.json")).keptIn(t, jsonValues(t, now))
	})
	// A workflow written for an earlier release would not set it.
	for file, action := range current.Actions {
		for name, input := range action.Inputs {
			if input.Required {
				t.Errorf("%s: input %q has become required", file, name)
			}
		}
	}
}

func TestInputsAreFlags(t *testing.T) {
	eachRelease(t, "testdata", func(t *testing.T, release string) {
		var released iface
		must(t, json.Unmarshal(read(t, release, "interface.json"), &released))
		for name, input := range released.Actions["action.yml"].Inputs {
			// Flags are read in order, so an unknown one is refused before --help is reached.
			if log, code := llmE2E(t, t.TempDir(), "run", "--"+name+"="+input.Default, "--help"); code != 0 {
				t.Errorf("--%s: exit code %d: %s", name, code, strings.TrimSpace(log))
			}
		}
	})
}
