//go:build workflow

package workflow

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/org/llm-e2e-action/test/checkout"
)

// weakModel never gets TestWarranty right. It is the second leg of models.yml.
const weakModel = "gpt-5-nano"

// A shop is a user's repository, testdata/shop, with a scripted model on localhost.
type shop struct {
	// actFlags make act run a workflow there, with this checkout as the published action.
	actFlags []string
	// artifacts stands in for GitHub's store: act cannot fetch the real artifact actions.
	artifacts string

	mu    sync.Mutex
	asked map[string]int
}

func openShop(t *testing.T) *shop {
	t.Helper()
	s := &shop{artifacts: t.TempDir(), asked: map[string]int{}}
	model := httptest.NewServer(s)
	t.Cleanup(model.Close)
	s.actFlags = []string{
		"--directory", absolute(t, "testdata/shop"),
		"--env", "LLM_BASE_URL=" + strings.Replace(model.URL, "127.0.0.1", "localhost", 1),
		"--local-repository", "org/llm-e2e-action@v1=" + checkout.Copy(t),
	}
	volumes := "--volume " + s.artifacts + ":/artifacts"
	for name, dir := range goCaches(t) {
		volumes += " --volume " + dir + ":" + dir
		s.actFlags = append(s.actFlags, "--env", name+"="+dir)
	}
	s.actFlags = append(s.actFlags, "--container-options", volumes)
	for name, version := range map[string]string{"setup-go": "v6", "upload-artifact": "v6", "download-artifact": "v7"} {
		standIn := absolute(t, "testdata/standins/"+name)
		s.actFlags = append(s.actFlags, "--local-repository", fmt.Sprintf("actions/%s@%s=%s", name, version, standIn))
	}
	return s
}

// goCaches spares each job a cold build of the action. Jobs run as root, so they
// would spoil the caches of any other user.
func goCaches(t *testing.T) map[string]string {
	t.Helper()
	if os.Geteuid() != 0 {
		return nil
	}
	caches := map[string]string{}
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		dir, err := execute(t, "go", "env", name)
		if err != nil {
			t.Fatal(err)
		}
		caches[name] = strings.TrimSpace(string(dir))
	}
	return caches
}

// upload stores an artifact with a result.json, as another job would have.
func (s *shop) upload(t *testing.T, artifact, result string) {
	t.Helper()
	dir := filepath.Join(s.artifacts, artifact)
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "result.json"), []byte(result), 0o644); err != nil {
		t.Fatal(err)
	}
}

// ServeHTTP is the model. Its first answer to TestRefund is wrong.
func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	test := path.Base(r.URL.Path)
	s.asked[test]++
	if test == "TestRefund" && s.asked[test] == 1 || test == "TestWarranty" && r.FormValue("model") == weakModel {
		fmt.Fprint(w, "wrong")
		return
	}
	fmt.Fprint(w, "right")
}

// questions counts how often each test has called the model.
func (s *shop) questions() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.asked)
}
