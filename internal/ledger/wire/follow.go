package wire

import (
	"bufio"
	"encoding/json"
	"io"
	"net"
	"sync"

	"github.com/org/llm-e2e-action/internal/calls"
)

// follow lets the watcher ask the other end of conn which attempts are running, until that hangs up.
func (s *Server) follow(caller string, conn net.Conn, lines *bufio.Scanner) {
	var asking sync.Mutex
	answers := make(chan []calls.Owner, 1)
	defer close(answers)
	s.watcher.Follow(caller, func() []calls.Owner {
		asking.Lock()
		defer asking.Unlock()
		if _, err := io.WriteString(conn, "\n"); err != nil {
			return nil
		}
		return <-answers
	})
	defer s.watcher.Follow(caller, nil)
	_, _ = io.WriteString(conn, "{}\n")
	for lines.Scan() {
		var owners []calls.Owner
		_ = json.Unmarshal(lines.Bytes(), &owners)
		answers <- owners
	}
}

// Follow makes this process the named caller, for a framework whose attempts are recorded long after they began. It
// returns the variables that the tests need changed. From then on, running is asked at each call to the model.
func Follow(address, caller string, env []string, running func() []calls.Owner) (changes map[string]string, err error) {
	client, token, err := dial(address)
	if err != nil {
		return nil, err
	}
	changes = client.call(request{Op: "identify", Token: token, Caller: caller, Environment: env}).Changes
	if client.call(request{Op: "follow", Token: token, Caller: caller}); client.err != nil {
		return nil, client.err
	}
	go func() {
		for client.replies.Scan() {
			_ = client.requests.Encode(running())
		}
	}()
	return changes, nil
}
