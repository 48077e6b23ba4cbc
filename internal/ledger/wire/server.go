package wire

import (
	"bufio"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"

	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
)

// maxLine leaves room for the names of a very large suite in one request.
const maxLine = 64 << 20

// A Server files what runners send it in a ledger.
type Server struct {
	ledger   *ledger.Ledger
	settings Settings
	listener net.Listener
	// token keeps other users of the machine from filing results.
	token string

	mu       sync.Mutex
	launches []*ledger.Launch
}

// Listen serves book on a free loopback port until Close.
func Listen(book *ledger.Ledger, settings Settings) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen on loopback for test results: %w", err)
	}
	server := &Server{ledger: book, settings: settings, listener: listener, token: rand.Text()}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go server.serve(conn)
		}
	}()
	return server, nil
}

// Address is the value for [AddressVariable].
func (s *Server) Address() string { return s.token + "@" + s.listener.Addr().String() }

// Close stops accepting runners.
func (s *Server) Close() error { return s.listener.Close() }

func (s *Server) serve(conn net.Conn) {
	defer conn.Close()
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, maxLine)
	replies := json.NewEncoder(conn)
	var launch *ledger.Launch
	for lines.Scan() {
		var req request
		var answer reply
		err := json.Unmarshal(lines.Bytes(), &req)
		switch {
		case err != nil:
		case launch == nil:
			launch, answer, err = s.greet(req)
		default:
			answer, err = dispatch(launch, req)
		}
		if err != nil {
			answer = reply{Error: err.Error()}
			reportLost(launch, err)
		}
		if replies.Encode(answer) != nil || err != nil {
			return
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		reportLost(launch, err)
	}
}

// reportLost records that a request was dropped, since it may have held a failure.
func reportLost(launch *ledger.Launch, err error) {
	if launch != nil {
		launch.Problem(result.Problem{Kind: result.Unknown, Message: "could not read a result from the test process: " + err.Error()})
	}
}

func (s *Server) greet(req request) (*ledger.Launch, reply, error) {
	if subtle.ConstantTimeCompare([]byte(req.Token), []byte(s.token)) != 1 {
		return nil, reply{}, errors.New("wrong token")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case req.Op == opOpen:
		s.launches = append(s.launches, s.ledger.Open(req.Runner))
		req.Launch = len(s.launches)
	case req.Op != opJoin || req.Launch < 1 || req.Launch > len(s.launches):
		return nil, reply{}, fmt.Errorf("cannot %s launch %d", req.Op, req.Launch)
	}
	return s.launches[req.Launch-1], reply{Launch: req.Launch, Settings: s.settings}, nil
}

func dispatch(launch *ledger.Launch, req request) (answer reply, err error) {
	switch req.Op {
	case opSelect:
		answer.Others = launch.Select(req.Tests)
	case opExpect:
		launch.Expect(req.Tests)
	case opBegin:
		launch.Begin(req.Test)
	case opFile:
		answer.Grant = launch.File(req.Filing)
	case opMissed:
		answer.Grant = launch.Missed(req.Test, req.Launches)
	case opPardon:
		launch.Pardon(req.Test)
	case opProblem:
		launch.Problem(req.Problem)
	case opWarn:
		launch.Warn(req.Warning)
	case opClose:
		answer.Passed = launch.Close(req.Exit)
	default:
		err = fmt.Errorf("unknown operation %q", req.Op)
	}
	return answer, err
}
