package wire

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"

	"github.com/org/llm-e2e-action/internal/calls"
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
)

// maxLine leaves room for the names of a very large suite in one request.
const maxLine = 64 << 20

// A Server passes what runners send it on to a ledger.
type Server struct {
	ledger   *ledger.Ledger
	watcher  *calls.Watcher
	settings Settings
	listener net.Listener
	// token keeps other users of the machine from sending results.
	token string

	mu       sync.Mutex
	sessions []*ledger.Session
}

// Listen serves book, and watcher unless that is nil, on a free loopback port until Close.
func Listen(book *ledger.Ledger, watcher *calls.Watcher, settings Settings) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen on loopback for test results: %w", err)
	}
	settings.WatchesCalls = watcher != nil
	server := &Server{ledger: book, watcher: watcher, settings: settings, listener: listener, token: rand.Text()}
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
	var session *ledger.Session
	var caller string
	var err error
	for err == nil && lines.Scan() {
		var req request
		var answer reply
		switch err = json.Unmarshal(lines.Bytes(), &req); {
		case err != nil:
		case session == nil && subtle.ConstantTimeCompare([]byte(req.Token), []byte(s.token)) != 1:
			err = errors.New("wrong token")
		case req.Op == "identify" && s.watcher != nil:
			answer.Changes, err = s.watcher.Identify(req.Caller, req.Environment)
		case req.Op == "follow" && s.watcher != nil:
			s.follow(req.Caller, conn, lines)
			return
		case session == nil:
			caller = req.Caller
			session, answer, err = s.greet(req)
		default:
			req.Calls.Caller = cmp.Or(req.Calls.Caller, caller)
			answer, err = dispatch(session, req)
		}
		if err == nil && replies.Encode(answer) != nil {
			return
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		err = lines.Err()
	}
	// A request that was dropped may have held a failure.
	if err != nil && session != nil {
		session.Problem(result.Problem{
			Kind: result.Unknown, Message: "could not read a result from the test process: " + err.Error(),
		})
	}
	if err != nil {
		_ = replies.Encode(reply{Error: err.Error()})
	}
}

func (s *Server) greet(req request) (*ledger.Session, reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case req.Op == "open":
		s.sessions = append(s.sessions, s.ledger.Open(req.Runner))
		req.Session = len(s.sessions)
	case req.Op != "join" || req.Session < 1 || req.Session > len(s.sessions):
		return nil, reply{}, fmt.Errorf("cannot %s session %d", req.Op, req.Session)
	}
	return s.sessions[req.Session-1], reply{Session: req.Session, Settings: s.settings}, nil
}

func dispatch(session *ledger.Session, req request) (answer reply, err error) {
	switch req.Op {
	case "select":
		answer.Others = session.Select(req.Tests, req.Together...)
	case "expect":
		session.Expect(req.Tests)
	case "begin":
		session.Begin(req.Test, req.Calls.Caller)
	case "record":
		answer.Reply = session.Record(req.AttemptReport)
	case "missed":
		answer.Reply = session.Missed(req.Test, req.Rounds)
	case "count_as_passed":
		session.CountAsPassed(req.Test)
	case "problem":
		session.Problem(req.Problem)
	case "warn":
		session.Warn(req.Warning)
	case "turned_off":
		session.TurnedOff(req.Other)
	case "close":
		answer.Passed = session.Close(req.Exit)
	default:
		err = fmt.Errorf("unknown operation %q", req.Op)
	}
	return answer, err
}
