//go:build workflow

package workflow

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/org/llm-e2e-action/test/checkout"
)

func TestTheManualsWorkflowsRunAsPrinted(t *testing.T) {
	for page, want := range map[string]string{"README.md": "1 of 5", "docs/history.md": "The history needs 10 more runs"} {
		t.Run(page, func(t *testing.T) {
			workflow := filepath.Join(t.TempDir(), "e2e.yml")
			if err := os.WriteFile(workflow, []byte(checkout.Example(t, page, "yaml", 1)), 0o644); err != nil {
				t.Fatal(err)
			}
			pull, shop := openPullRequest(t), openShop(t)
			pull.run(t, workflow, shop.actFlags...)
			wantText(t, "the comment", pull.onlyComment(t).Body, "5 of 5 passed", want)
		})
	}
}
