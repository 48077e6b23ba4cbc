//go:build e2e

package shop

import (
	"io"
	"net/http"
	"os"
	"testing"
)

func TestGreeting(t *testing.T) { ask(t) }
func TestRefund(t *testing.T)   { ask(t) }
func TestShipping(t *testing.T) { ask(t) }
func TestTracking(t *testing.T) { ask(t) }
func TestWarranty(t *testing.T) { ask(t) }

func ask(t *testing.T) {
	response, err := http.Get(os.Getenv("LLM_BASE_URL") + "/" + t.Name() + "?model=" + os.Getenv("LLM_MODEL"))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if answer, _ := io.ReadAll(response.Body); string(answer) != "right" {
		t.Errorf("got %q, want %q", answer, "right")
	}
}
