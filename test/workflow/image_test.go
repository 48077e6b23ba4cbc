//go:build workflow

package workflow

import "testing"

// act runs everything as root with root's HOME. GitHub's runner does not.
func TestImageBuildsInAnotherUsersWorkspace(t *testing.T) {
	const image = "localhost/llm-e2e-action:test"
	// Where docker is podman, this is the format in which it can reuse the layers that act built.
	t.Setenv("BUILDAH_FORMAT", "docker")
	if _, err := execute(t, "docker", "build", "--tag", image, "."); err != nil {
		t.Fatalf("building the image: %v", err)
	}
	const script = `
		test -e "$(go env GOMODCACHE)" || echo "no module cache"
		mkdir -p /github/home /github/workspace && cd /github/workspace
		git init -q . && go mod init example.com/shop
		printf 'package main\nfunc main() {}\n' >main.go
		chown -R 1001 /github
		go build -buildvcs=true -o /tmp/shop .
		go version -m /tmp/shop
		gcc --version && make --version
		echo "cgo=$(go env CGO_ENABLED) toolchain=$(go env GOTOOLCHAIN)"
		test -e "$HOME/.cache" || echo "no cache in HOME"`
	log, err := execute(t, "docker", "run", "--rm", "--env", "HOME=/github/home", "--entrypoint", "sh", image, "-ec", script)
	if err != nil {
		t.Fatalf("using the image's tools: %v", err)
	}
	wantText(t, "the log", string(log), "vcs=git", "cgo=1 toolchain=auto", "no module cache", "no cache in HOME")
}
