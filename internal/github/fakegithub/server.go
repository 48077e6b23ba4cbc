// Package fakegithub is an in-memory GitHub for tests. It holds one repository,
// which answers to any name, and checks each REST request against GitHub's
// OpenAPI description. It has never been compared with the live API.
package fakegithub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

// Server is a running fake. Its methods are safe for concurrent use.
type Server struct {
	// URL is the value for GITHUB_API_URL. With "/api/v3" appended, the fake
	// answers as Enterprise Server does.
	URL string

	t    testing.TB
	spec *openapi3.T // nil if absent
	mux  *http.ServeMux

	mu       sync.Mutex
	logins   map[string]string // by token
	pulls    map[int]PullRequest
	comments []Comment
	lastID   int64
	git      repository
	faults   []*Fault
	requests []string
}

// Start serves an empty repository on 127.0.0.1 until the test ends. A request
// that the description forbids, or that the fake does not know, fails the test.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{
		t:      t,
		spec:   loadSpec(t),
		mux:    http.NewServeMux(),
		logins: map[string]string{Token: ActionsBot},
		pulls:  map[int]PullRequest{},
		git:    newRepository(),
		lastID: 1 << 32, // real IDs no longer fit in 32 bits
	}
	s.routeIdentity()
	s.routePulls()
	s.routeComments()
	s.routeGit()
	s.routeContents()
	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("fake GitHub: no endpoint for %s %s", r.Method, r.RequestURI)
		refuse(http.StatusNotFound, "Not Found").write(w)
	})
	listener := httptest.NewServer(s)
	t.Cleanup(func() {
		listener.CloseClientConnections() // ends any request that hangs
		listener.Close()
	})
	s.URL = listener.URL
	return s
}

// Requests returns each request so far as "METHOD /path", without its query.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// ServeHTTP answers without a socket too, as testing/synctest requires.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, r.Method+" "+r.URL.Path)
	s.mu.Unlock()
	if strings.HasPrefix(r.URL.Path, "/api/v3/repos/") || r.URL.Path == "/api/v3/user" {
		http.StripPrefix("/api/v3", s.mux).ServeHTTP(w, r)
		return
	}
	s.mux.ServeHTTP(w, r)
}

// endpoint answers one request. It runs with s.mu held.
type endpoint func(request) reply

// request is a request whose token was accepted.
type request struct {
	*http.Request
	login string
	body  []byte
}

type reply struct {
	status int
	body   any // written as JSON, unless nil or a []byte
	header map[string]string
}

// handle adds a REST endpoint. The pattern is "METHOD PATH" with the path as
// the description writes it, and "{name...}" for a value that may hold slashes.
func (s *Server) handle(pattern string, answer endpoint) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if err := validate(s.spec, r); err != nil {
			s.t.Errorf("fake GitHub: %s %s breaks the API description: %v", r.Method, r.URL, err)
			refuse(http.StatusUnprocessableEntity, "Invalid request").write(w)
			return
		}
		s.serve(w, r, answer)
	})
}

// call runs an endpoint for a caller with a known token.
func (s *Server) call(r *http.Request, body []byte, answer endpoint) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	login, ok := s.logins[token]
	if !ok {
		return refuse(http.StatusUnauthorized, "Bad credentials")
	}
	return answer(request{Request: r, login: login, body: body})
}

// number returns a path value that is an integer, or 0.
func (r request) number(name string) int {
	n, _ := strconv.Atoi(r.PathValue(name))
	return n
}

func refuse(status int, message string) reply {
	return reply{status: status, body: map[string]string{"message": message}}
}

func (r reply) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	for name, value := range r.header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(r.status)
	if raw, ok := r.body.([]byte); ok {
		_, _ = w.Write(raw)
	} else if r.body != nil {
		_ = json.NewEncoder(w).Encode(r.body) // the client may have gone
	}
}

// page answers with the page of items that r asks for.
func page[T any](r request, items []T) reply {
	query := r.URL.Query()
	number, _ := strconv.Atoi(query.Get("page"))
	size, _ := strconv.Atoi(query.Get("per_page"))
	if size <= 0 {
		size = 30
	}
	number, size = max(number, 1), min(size, 100)
	start, end := min((number-1)*size, len(items)), min(number*size, len(items))
	answer := reply{status: http.StatusOK, body: append([]T{}, items[start:end]...)}
	if end < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		answer.header = map[string]string{"Link": fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode())}
	}
	return answer
}
