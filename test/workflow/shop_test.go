//go:build workflow

package workflow

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/testutil/provider"
	"github.com/org/llm-e2e-action/test/checkout"
)

// A shop is a user's repository, testdata/shop, with a scripted model on localhost.
type shop struct {
	// actFlags make act run a workflow there, with this checkout as the published action.
	actFlags []string
	// artifacts stands in for GitHub's store: act cannot fetch the real artifact actions.
	artifacts string
	model     *model
}

func openShop(t *testing.T) *shop {
	t.Helper()
	s := &shop{artifacts: t.TempDir(), model: &model{asked: map[string]int{}}}
	server := httptest.NewServer(s.model)
	t.Cleanup(server.Close)
	s.actFlags = []string{
		"--directory", absolute(t, "testdata/shop"),
		"--env", "LLM_BASE_URL=" + strings.Replace(server.URL, "127.0.0.1", "localhost", 1) + "/v1",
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

// hostModel moves the model from localhost to HTTPS under a made-up name, which the job's own proxy leads to.
func (s *shop) hostModel(t *testing.T) {
	t.Helper()
	const host = "api.provider.test"
	proxy, authority := provider.ServeHosted(t, s.model, host)
	if err := os.WriteFile(filepath.Join(s.artifacts, "provider.pem"), authority, 0o644); err != nil {
		t.Fatal(err)
	}
	s.actFlags = append(s.actFlags,
		"--env", "LLM_BASE_URL=https://"+host+"/v1", "--env", "HTTPS_PROXY="+proxy, "--env", "SSL_CERT_FILE=/artifacts/provider.pem")
}
