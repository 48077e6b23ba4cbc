//go:build e2e

// Package e2e tests the support assistant against a model.
package e2e

import (
	"errors"
	"fmt"
	"log"
	"os"
	"testing"

	"example.com/shop/assistant"
)

var support *assistant.Assistant

func TestMain(m *testing.M) {
	if os.Getenv("LLM_BASE_URL") == "" {
		server, err := startStandIn()
		if err != nil {
			log.Fatalf("starting the stand-in model: %v", err)
		}
		defer server.Close()
		if err := errors.Join(os.Setenv("LLM_BASE_URL", server.URL+"/v1"), os.Setenv("LLM_MODEL", "simulated-model")); err != nil {
			log.Fatal(err)
		}
		fmt.Println("LLM_BASE_URL is not set, so the model is SIMULATED: its answers come from", answersFile)
	}
	var err error
	if support, err = assistant.FromEnv(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
