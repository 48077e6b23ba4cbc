package scenarios

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/testutil/provider"
)

func TestCallsGo(t *testing.T) {
	runScripts(t, "calls/go", withProvider, withOwnModules, withLLMTestUnlessOwnModule, withGoSupport, withGoModel)
}

func TestCallsPytest(t *testing.T) {
	runScripts(t, "calls/pytest", withProvider, withPython(t, "venv"), withPythonClient, withModel("py", "model.py"))
}

func TestCallsNode(t *testing.T) {
	runScripts(t, "calls/node", withProvider, withNodeSupport(t, "vitest", "vitest"), withModel("js", "model.cjs"))
}

func init() {
	// served N: the provider has had N requests since it was last asked. Its scripts then start over.
	commands["served"] = served
	// outage: from here on, the provider hangs up on every request.
	commands["outage"] = func(ts *testscript.TestScript, _ bool, _ []string) { providerOf(ts).down.Store(true) }
	// calls NAME ATTEMPT...: the calls of each of the test's attempts, in the form of [summarise]. "run" names the run's list.
	commands["calls"] = callsAre
	// attributed N: N calls are some attempt's own, and the prompt of each names that test.
	commands["attributed"] = attributed
	// [!] warned REGEXP: the run has such a warning.
	commands["warned"] = warned
	// nowhere REGEXP: no file of the reports holds a match.
	commands["nowhere"] = nowhere
}

type providerKey struct{}

type scriptedProvider struct {
	*provider.Provider
	requests atomic.Int64
	down     atomic.Bool
}

func (p *scriptedProvider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if p.requests.Add(1); p.down.Load() {
		panic(http.ErrAbortHandler)
	}
	p.Provider.ServeHTTP(w, r)
}

func providerOf(ts *testscript.TestScript) *scriptedProvider {
	return ts.Value(providerKey{}).(*scriptedProvider)
}

// withProvider serves a model at https://api.provider.test, behind a proxy of the job's own that refuses every other
// host, and over plain HTTP at $LOCAL_MODEL. A prompt chooses its replies with a marker, such as [[name:429,ok]].
func withProvider(env *testscript.Env) error {
	t, model := env.T().(testing.TB), &scriptedProvider{Provider: provider.New("ok")}
	model.Gzip = true
	proxyURL, authority := provider.ServeHosted(t, model, "api.provider.test")
	local := httptest.NewServer(model)
	t.Cleanup(local.Close)
	env.Values[providerKey{}] = model
	roots := filepath.Join(env.WorkDir, "provider.pem")
	env.Setenv("HTTPS_PROXY", proxyURL)
	env.Setenv("SSL_CERT_FILE", roots)
	env.Setenv("LOCAL_MODEL", local.URL)
	env.Setenv("OPENAI_API_KEY", "made-up-key-for-openai")
	env.Setenv("ANTHROPIC_API_KEY", "made-up-key-for-anthropic")
	return os.WriteFile(roots, authority, 0o666)
}

// withModel gives the suite ask, a client without an SDK that hides every error.
func withModel(language, file string) func(*testscript.Env) error {
	return func(env *testscript.Env) error { return copySupport(language, env.WorkDir, file) }
}

func withGoModel(env *testscript.Env) error {
	return filepath.WalkDir(env.WorkDir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "state_test.go" {
			err = copySupport("go", filepath.Dir(path), "model_test.go")
		}
		return err
	})
}

func hasOwnModule(env *testscript.Env) bool {
	_, err := os.Stat(filepath.Join(env.WorkDir, "go.mod"))
	return err == nil
}

// withOwnModules fills the module cache for a script that brings a go.mod, since the script itself can download nothing.
func withOwnModules(env *testscript.Env) error {
	if !hasOwnModule(env) {
		return nil
	}
	download := exec.Command("go", "mod", "download")
	download.Dir = env.WorkDir
	if output, err := download.CombinedOutput(); err != nil {
		return fmt.Errorf("go mod download: %w\n%s", err, output)
	}
	return nil
}

func withLLMTestUnlessOwnModule(env *testscript.Env) error {
	if hasOwnModule(env) {
		return nil
	}
	return withLLMTest(env)
}

func served(ts *testscript.TestScript, _ bool, args []string) {
	model := providerOf(ts)
	model.SetScript("ok")
	if got := model.requests.Swap(0); strconv.FormatInt(got, 10) != args[0] {
		ts.Fatalf("the provider had %d requests, want %s", got, args[0])
	}
}

// summarise gives calls as "429/healed,200,503/fault/shared", or "none". Shared calls come in any order, so a list that
// holds one is sorted.
func summarise(calls []result.Call) string {
	var words []string
	for _, call := range calls {
		word := strconv.Itoa(call.Status)
		switch {
		case call.Refused:
			word += "/refused"
		case call.Healed:
			word += "/healed"
		case call.Fault != "":
			word += "/fault"
		}
		if call.Shared {
			word += "/shared"
		}
		words = append(words, word)
	}
	if words == nil {
		return "none"
	}
	if slices.ContainsFunc(calls, func(call result.Call) bool { return call.Shared }) {
		slices.Sort(words)
	}
	return strings.Join(words, ",")
}

func callsAre(ts *testscript.TestScript, _ bool, args []string) {
	run, got := readRun(ts), []string{args[0]}
	if args[0] == "run" {
		got = append(got, summarise(run.Calls))
	}
	if i := slices.IndexFunc(run.Tests, func(test result.Test) bool { return test.Name == args[0] }); i >= 0 {
		for _, attempt := range run.Tests[i].Attempts {
			got = append(got, summarise(attempt.Calls))
		}
	}
	if !slices.Equal(got, args) {
		ts.Fatalf("got %q, want %q", got, args)
	}
}

var promptName = regexp.MustCompile(`\[\[(.*):`)

func attributed(ts *testscript.TestScript, _ bool, args []string) {
	own := 0
	for _, test := range readRun(ts).Tests {
		for _, attempt := range test.Attempts {
			for _, call := range attempt.Calls {
				if call.Shared {
					continue
				}
				own++
				if named := promptName.FindStringSubmatch(call.Prompt); named == nil || named[1] != test.Name {
					ts.Fatalf("%s was given the call that asked %q", test.Name, call.Prompt)
				}
			}
		}
	}
	if strconv.Itoa(own) != args[0] {
		ts.Fatalf("%d calls are an attempt's own, want %s", own, args[0])
	}
}

func warned(ts *testscript.TestScript, negated bool, args []string) {
	if warnings := readRun(ts).Warnings; negated == slices.ContainsFunc(warnings, regexp.MustCompile(args[0]).MatchString) {
		ts.Fatalf("the warnings are %q", warnings)
	}
}

func nowhere(ts *testscript.TestScript, _ bool, args []string) {
	files, err := os.ReadDir(ts.MkAbs(reports))
	ts.Check(err)
	pattern := regexp.MustCompile(args[0])
	for _, file := range files {
		if found := pattern.FindString(ts.ReadFile(reports + file.Name())); found != "" {
			ts.Fatalf("%s holds %q", file.Name(), found)
		}
	}
}
