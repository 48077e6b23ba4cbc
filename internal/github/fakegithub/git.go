package fakegithub

import (
	"crypto/sha1"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/google/go-github/v60/github"
)

// A repository holds git objects by id. A tree is flat: it maps whole paths to blobs.
type repository struct {
	blobs    map[string][]byte
	trees    map[string]map[string]string
	commits  map[string]commitObject
	branches map[string]string
}

type commitObject struct {
	Message, Tree string
	Parents       []string
}

func newRepository() repository {
	return repository{map[string][]byte{}, map[string]map[string]string{}, map[string]commitObject{}, map[string]string{}}
}

// Commit is a commit with all of its files, by path.
type Commit struct {
	Message string
	Files   map[string]string
}

// CommitFile commits a file as if someone had pushed it, and starts the branch if need be.
func (s *Server) CommitFile(branch, path, content string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.git.commitFile(branch, path, []byte(content), "Change "+path)
}

// DeleteBranch removes a branch, if it exists.
func (s *Server) DeleteBranch(branch string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.git.branches, branch)
}

// Log returns a branch's commits along first parents, newest first.
func (s *Server) Log(branch string) []Commit {
	s.mu.Lock()
	defer s.mu.Unlock()
	var log []Commit
	for ids := []string{s.git.branches[branch]}; len(ids) > 0 && ids[0] != ""; ids = s.git.commits[ids[0]].Parents {
		object := s.git.commits[ids[0]]
		commit := Commit{Message: object.Message, Files: map[string]string{}}
		for path, blob := range s.git.trees[object.Tree] {
			commit.Files[path] = string(s.git.blobs[blob])
		}
		log = append(log, commit)
	}
	return log
}

// objectID is git's own for a blob. For other objects it is only as unique.
func objectID(kind string, content []byte) string {
	return fmt.Sprintf("%x", sha1.Sum(append(fmt.Appendf(nil, "%s %d\x00", kind, len(content)), content...)))
}

func (g repository) addBlob(content []byte) string {
	id := objectID("blob", content)
	g.blobs[id] = content
	return id
}

func (g repository) addTree(base string, entries map[string]string) string {
	tree := map[string]string{}
	maps.Copy(tree, g.trees[base])
	maps.Copy(tree, entries)
	id := objectID("tree", fmt.Appendf(nil, "%q", tree))
	g.trees[id] = tree
	return id
}

func (g repository) addCommit(commit commitObject) string {
	id := objectID("commit", fmt.Appendf(nil, "%q %d", commit, len(g.commits)))
	g.commits[id] = commit
	return id
}

func (g repository) commitFile(branch, path string, content []byte, message string) {
	head := g.branches[branch]
	commit := commitObject{Message: message, Tree: g.addTree(g.commits[head].Tree, map[string]string{path: g.addBlob(content)})}
	if head != "" {
		commit.Parents = []string{head}
	}
	g.branches[branch] = g.addCommit(commit)
}

func (s *Server) routeGit() {
	s.handle("POST /repos/{owner}/{repo}/git/blobs", s.git.createBlob)
	s.handle("POST /repos/{owner}/{repo}/git/trees", s.git.createTree)
	s.handle("POST /repos/{owner}/{repo}/git/commits", s.git.createCommit)
	s.handle("POST /repos/{owner}/{repo}/git/refs", s.git.createRef)
	s.handle("GET /repos/{owner}/{repo}/git/ref/{ref...}", s.git.getRef)
}

func created(id string) reply {
	return reply{status: http.StatusCreated, body: map[string]string{"sha": id}}
}

func (g repository) createBlob(r request) reply {
	var input struct{ Content, Encoding string }
	err := json.Unmarshal(r.body, &input)
	content := []byte(input.Content)
	if input.Encoding == "base64" {
		content, err = base64.StdEncoding.DecodeString(input.Content)
	}
	if err != nil {
		return refuse(http.StatusUnprocessableEntity, "Validation Failed")
	}
	return created(g.addBlob(content))
}

func (g repository) createTree(r request) reply {
	var input struct {
		Base string `json:"base_tree"`
		Tree []struct{ Path, SHA string }
	}
	if err := json.Unmarshal(r.body, &input); err != nil || input.Base != "" && g.trees[input.Base] == nil {
		return refuse(http.StatusUnprocessableEntity, "Validation Failed")
	}
	entries := map[string]string{}
	for _, entry := range input.Tree {
		if _, ok := g.blobs[entry.SHA]; !ok {
			return refuse(http.StatusUnprocessableEntity, "tree.sha is not a valid blob")
		}
		entries[entry.Path] = entry.SHA
	}
	return created(g.addTree(input.Base, entries))
}

func (g repository) createCommit(r request) reply {
	var commit commitObject
	if err := json.Unmarshal(r.body, &commit); err != nil || g.trees[commit.Tree] == nil {
		return refuse(http.StatusUnprocessableEntity, "Tree SHA does not exist")
	}
	for _, parent := range commit.Parents {
		if _, ok := g.commits[parent]; !ok {
			return refuse(http.StatusUnprocessableEntity, "Parent SHA does not exist")
		}
	}
	return created(g.addCommit(commit))
}

func (g repository) createRef(r request) reply {
	var input struct{ Ref, SHA string }
	err := json.Unmarshal(r.body, &input)
	branch, isBranch := strings.CutPrefix(input.Ref, "refs/heads/")
	switch _, known := g.commits[input.SHA]; {
	case err != nil, !isBranch, !known:
		return refuse(http.StatusUnprocessableEntity, "Validation Failed")
	case g.branches[branch] != "":
		return refuse(http.StatusUnprocessableEntity, "Reference already exists")
	}
	g.branches[branch] = input.SHA
	return reply{status: http.StatusCreated, body: g.reference(branch)}
}

func (g repository) getRef(r request) reply {
	branch, isBranch := strings.CutPrefix(r.PathValue("ref"), "heads/")
	if !isBranch || g.branches[branch] == "" {
		return refuse(http.StatusNotFound, "Not Found")
	}
	return reply{status: http.StatusOK, body: g.reference(branch)}
}

func (g repository) reference(branch string) *github.Reference {
	return &github.Reference{
		Ref:    github.String("refs/heads/" + branch),
		Object: &github.GitObject{Type: github.String("commit"), SHA: github.String(g.branches[branch])},
	}
}
