package fakegithub

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v60/github"
)

const (
	defaultBranch = "main"
	// Above this size, only the raw media type gives a file's content.
	maxInlineBytes = 1 << 20
)

func (s *Server) routeContents() {
	s.handle("GET /repos/{owner}/{repo}/contents/{path...}", s.git.getContents)
	s.handle("PUT /repos/{owner}/{repo}/contents/{path...}", s.git.putContents)
}

func (g repository) getContents(r request) reply {
	path, ref := r.PathValue("path"), cmp.Or(r.URL.Query().Get("ref"), defaultBranch)
	commit := cmp.Or(g.branches[strings.TrimPrefix(ref, "refs/heads/")], ref)
	tree := g.trees[g.commits[commit].Tree]
	for other := range tree {
		if strings.HasPrefix(other, path+"/") {
			return reply{status: http.StatusOK, body: &github.RepositoryContent{Type: github.String("dir"), Path: &path}}
		}
	}
	blob, ok := tree[path]
	if !ok {
		return refuse(http.StatusNotFound, "Not Found")
	}
	content, accept := g.blobs[blob], r.Header.Get("Accept")
	file := &github.RepositoryContent{Type: github.String("file"), Path: &path, SHA: &blob, Size: github.Int(len(content))}
	switch {
	case strings.Contains(accept, ".raw"):
		return reply{
			status: http.StatusOK, body: content, header: map[string]string{"Content-Type": "application/vnd.github.raw+json"},
		}
	case len(content) <= maxInlineBytes:
		file.Encoding, file.Content = github.String("base64"), github.String(base64.StdEncoding.EncodeToString(content)+"\n")
	case strings.Contains(accept, ".object"):
		file.Encoding, file.Content = github.String("none"), github.String("")
	default:
		return refuse(http.StatusForbidden, "This file is too large for the default media type")
	}
	return reply{status: http.StatusOK, body: file}
}

// putContents is a compare-and-swap on the file's blob.
func (g repository) putContents(r request) reply {
	var input github.RepositoryContentFileOptions
	if err := json.Unmarshal(r.body, &input); err != nil {
		return refuse(http.StatusUnprocessableEntity, "content is not valid Base64")
	}
	path, branch := r.PathValue("path"), cmp.Or(input.GetBranch(), defaultBranch)
	present, status := g.trees[g.commits[g.branches[branch]].Tree][path], http.StatusOK
	switch {
	case g.branches[branch] == "":
		return refuse(http.StatusNotFound, fmt.Sprintf("Branch %s not found", branch))
	case present != "" && input.GetSHA() == "":
		return refuse(http.StatusUnprocessableEntity, `Invalid request. "sha" wasn't supplied.`)
	case present != input.GetSHA():
		return refuse(http.StatusConflict, fmt.Sprintf("%s does not match %s", path, input.GetSHA()))
	case present == "":
		status = http.StatusCreated
	}
	g.commitFile(branch, path, input.Content, input.GetMessage())
	return reply{status: status, body: github.RepositoryContentResponse{
		Content: &github.RepositoryContent{Path: &path, SHA: github.String(objectID("blob", input.Content))},
		Commit:  github.Commit{SHA: github.String(g.branches[branch])},
	}}
}
