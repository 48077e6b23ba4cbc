package main

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"time"
)

// A server is a running scripts/real-model.
type server struct {
	command *exec.Cmd
	ended   chan error
	// log may be read once the server has stopped.
	log strings.Builder
}

// startModel returns once the server answers.
func startModel() (*server, error) {
	s := &server{command: exec.Command("scripts/real-model", *port), ended: make(chan error)}
	s.command.Stdout, s.command.Stderr = &s.log, &s.log
	if err := s.command.Start(); err != nil {
		return nil, err
	}
	go func() {
		s.ended <- s.command.Wait()
		close(s.ended)
	}()
	for {
		select {
		case err := <-s.ended:
			return nil, fmt.Errorf("scripts/real-model ended: %w\n%s", err, &s.log)
		case <-time.After(time.Second):
		}
		health, err := http.Get("http://127.0.0.1:" + *port + "/health")
		if err == nil && health.Body.Close() == nil && health.StatusCode == http.StatusOK {
			return s, nil
		}
	}
}

// stop kills the server. It may be called more than once.
func (s *server) stop() {
	_ = s.command.Process.Kill()
	<-s.ended
}
