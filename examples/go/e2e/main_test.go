//go:build e2e

// Package e2e tests the support assistant against a model.
package e2e

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"testing"

	"example.com/shop/assistant"
	"example.com/shop/standin"
)

const answersFile = "../../standin/answers.json"

var support *assistant.Assistant

func TestMain(m *testing.M) {
	if os.Getenv("LLM_BASE_URL") == "" {
		// A retry starts a new process, and with it a new stand-in, which therefore cannot count the attempts.
		attempt := func(string) string { return cmp.Or(os.Getenv("LLM_E2E_ATTEMPT"), "1") }
		server, err := standin.Start(answersFile, attempt)
		if err != nil {
			log.Fatalf("starting the stand-in model: %v", err)
		}
		defer server.Close()
		fmt.Println("LLM_BASE_URL is not set, so the model is SIMULATED: its answers come from", answersFile)
	}
	var err error
	if support, err = assistant.FromEnv(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
