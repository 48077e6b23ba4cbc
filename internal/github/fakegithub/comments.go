package fakegithub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/google/go-github/v60/github"
)

// GitHub states this limit in characters. Bytes are the stricter reading.
const maxCommentBytes = 65536

// Comment is a comment on a pull request.
type Comment struct {
	ID           int64
	PullRequest  int
	Author, Body string
}

// AddComment adds a comment as if author had written it.
func (s *Server) AddComment(pullRequest int, author, body string) Comment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.appendComment(pullRequest, author, body)
}

// DeleteComment removes a comment, if it exists.
func (s *Server) DeleteComment(id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.comments = slices.DeleteFunc(s.comments, func(c Comment) bool { return c.ID == id })
}

// Comments returns a pull request's comments, oldest first.
func (s *Server) Comments(pullRequest int) []Comment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.comments), func(c Comment) bool { return c.PullRequest != pullRequest })
}

func (s *Server) appendComment(pullRequest int, author, body string) Comment {
	s.lastID++
	comment := Comment{ID: s.lastID, PullRequest: pullRequest, Author: author, Body: body}
	s.comments = append(s.comments, comment)
	return comment
}

func (s *Server) routeComments() {
	s.handle("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", s.listComments)
	s.handle("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", s.createComment)
	s.handle("PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}", s.editComment)
	s.handle("DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}", s.deleteComment)
}

func (s *Server) listComments(r request) reply {
	pull, ok := s.pulls[r.number("issue_number")]
	if !ok {
		return refuse(http.StatusNotFound, "Not Found")
	}
	var found []*github.IssueComment
	for _, comment := range s.comments {
		if comment.PullRequest == pull.Number {
			found = append(found, comment.wire(r))
		}
	}
	return page(r, found)
}

func (s *Server) createComment(r request) reply {
	pull, ok := s.pulls[r.number("issue_number")]
	if !ok {
		return refuse(http.StatusNotFound, "Not Found")
	}
	if pull.Locked {
		return refuse(http.StatusForbidden, "Unable to create comment because issue is locked.")
	}
	body, ok := commentBody(r)
	if !ok {
		return refuse(http.StatusUnprocessableEntity, "Validation Failed")
	}
	return reply{status: http.StatusCreated, body: s.appendComment(pull.Number, r.login, body).wire(r)}
}

// editComment edits anyone's comment, as a token with write access may.
func (s *Server) editComment(r request) reply {
	i := s.commentIndex(r)
	if i < 0 {
		return refuse(http.StatusNotFound, "Not Found")
	}
	body, ok := commentBody(r)
	if !ok {
		return refuse(http.StatusUnprocessableEntity, "Validation Failed")
	}
	s.comments[i].Body = body
	return reply{status: http.StatusOK, body: s.comments[i].wire(r)}
}

func (s *Server) deleteComment(r request) reply {
	i := s.commentIndex(r)
	if i < 0 {
		return refuse(http.StatusNotFound, "Not Found")
	}
	s.comments = slices.Delete(s.comments, i, i+1)
	return reply{status: http.StatusNoContent}
}

func (s *Server) commentIndex(r request) int {
	return slices.IndexFunc(s.comments, func(c Comment) bool { return fmt.Sprint(c.ID) == r.PathValue("comment_id") })
}

func commentBody(r request) (string, bool) {
	var input struct{ Body string }
	err := json.Unmarshal(r.body, &input)
	return input.Body, err == nil && input.Body != "" && len(input.Body) <= maxCommentBytes
}

func (c Comment) wire(r request) *github.IssueComment {
	url := fmt.Sprintf("http://%s/%s/%s/pull/%d#issuecomment-%d",
		r.Host, r.PathValue("owner"), r.PathValue("repo"), c.PullRequest, c.ID)
	return &github.IssueComment{ID: &c.ID, Body: &c.Body, User: user(c.Author), HTMLURL: &url}
}
