package main

import (
	"fmt"
	"net/http"
	"os/exec"
	"time"
)

// startModel returns once scripts/real-model answers. Stop may be called more than once.
func startModel() (stop func(), err error) {
	server := exec.Command("scripts/real-model", *port)
	if err := server.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error)
	go func() {
		ended <- server.Wait()
		close(ended)
	}()
	for {
		select {
		case err := <-ended:
			return nil, fmt.Errorf("scripts/real-model ended; run it alone to see why: %w", err)
		case <-time.After(time.Second):
		}
		if health, err := http.Get("http://127.0.0.1:" + *port + "/health"); err == nil && health.Body.Close() == nil && health.StatusCode == http.StatusOK {
			return func() {
				_ = server.Process.Kill()
				<-ended
			}, nil
		}
	}
}
