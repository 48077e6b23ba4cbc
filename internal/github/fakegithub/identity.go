package fakegithub

import (
	"net/http"
	"strings"

	"github.com/google/go-github/v60/github"
)

const (
	// Token is accepted from the start, and acts as a workflow's GITHUB_TOKEN.
	Token = "test-token"
	// ActionsBot is the login of Token.
	ActionsBot = "github-actions[bot]"
)

// AddToken accepts another token. It is an app's if login ends in "[bot]", and
// otherwise a person's.
func (s *Server) AddToken(token, login string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.logins[token] = login
}

func (s *Server) routeIdentity() {
	s.handle("GET /user", getUser)
	// GraphQL is outside the OpenAPI description.
	graphQL := func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, queryViewer) }
	s.mux.HandleFunc("POST /graphql", graphQL)
	s.mux.HandleFunc("POST /api/graphql", graphQL)
}

func getUser(r request) reply {
	if strings.HasSuffix(r.login, "[bot]") {
		return refuse(http.StatusForbidden, "Resource not accessible by integration")
	}
	return reply{status: http.StatusOK, body: user(r.login)}
}

func queryViewer(r request) reply {
	type object = map[string]any
	if !strings.Contains(strings.ReplaceAll(string(r.body), " ", ""), "{viewer{login}}") {
		return reply{status: http.StatusOK, body: object{"errors": []object{{"message": "the fake knows only viewer { login }"}}}}
	}
	return reply{status: http.StatusOK, body: object{"data": object{"viewer": object{"login": r.login}}}}
}

func user(login string) *github.User {
	return &github.User{Login: &login}
}
