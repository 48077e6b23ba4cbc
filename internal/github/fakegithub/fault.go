package fakegithub

import (
	"cmp"
	"io"
	"net/http"
	"strings"
)

// Always is a value of Fault.Times.
const Always = -1

// Fault scripts what goes wrong with some requests.
type Fault struct {
	// Method and Path select the requests: the path must contain Path. An
	// empty field matches all.
	Method, Path string
	// Times is how many requests are affected. Zero means one.
	Times int

	// Before runs first, as if someone else acted just then. It may call the
	// Server's methods. With nothing else set, the request is then served.
	Before func()
	// Applied lets the request take effect before its reply goes wrong.
	Applied bool

	// Status, Message and Header make up an error reply.
	Status  int
	Message string
	Header  map[string]string
	// Hang sends nothing until the client gives up.
	Hang bool
	// Drop closes the connection without a reply.
	Drop bool
}

// Inject adds faults. A request meets the first that matches and is not used up.
func (s *Server) Inject(faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, fault := range faults {
		fault.Times = cmp.Or(fault.Times, 1)
		s.faults = append(s.faults, &fault)
	}
}

func (s *Server) takeFault(r *http.Request) Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, fault := range s.faults {
		if fault.Times != 0 && cmp.Or(fault.Method, r.Method) == r.Method && strings.Contains(r.URL.Path, fault.Path) {
			if fault.Times != Always {
				fault.Times--
			}
			return *fault
		}
	}
	return Fault{}
}

// serve answers a request, or fails it as scripted.
func (s *Server) serve(w http.ResponseWriter, r *http.Request, answer endpoint) {
	// Until the body is read, net/http does not notice a client that gave up.
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	fault := s.takeFault(r)
	if fault.Before != nil {
		fault.Before()
	}
	if fault.Status == 0 && !fault.Hang && !fault.Drop {
		s.call(r, body, answer).write(w)
		return
	}
	if fault.Applied {
		s.call(r, body, answer)
	}
	if fault.Hang {
		<-r.Context().Done()
	}
	if fault.Status == 0 {
		panic(http.ErrAbortHandler)
	}
	refusal := refuse(fault.Status, cmp.Or(fault.Message, http.StatusText(fault.Status)))
	refusal.header = fault.Header
	refusal.write(w)
}
