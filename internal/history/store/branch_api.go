package store

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/google/go-github/v60/github"

	"github.com/org/llm-e2e-action/internal/github/githubapi"
)

const (
	branchFile = "history.json"
	// A push with GITHUB_TOKEN starts no workflow, and an orphan branch has none
	// to start. The marker covers other tokens on a branch that the user made.
	commitMessage = "Record a run of llm-e2e [skip ci]"
)

// A snapshot is the file at one commit. commit is empty if there is no branch,
// and blob, the id of data, if there is no file.
type snapshot struct {
	commit, blob string
	data         []byte
}

// read asks for the file by commit, so that the id and the content belong
// together even when they take a request each. A tag of the same name cannot
// get in the way either.
func (b Branch) read(ctx context.Context) (snapshot, error) {
	ref, _, err := b.Client.Git.GetRef(ctx, b.Owner, b.Repo, "heads/"+b.Name)
	if err != nil {
		return snapshot{}, unlessNotFound(err)
	}
	seen := snapshot{commit: ref.GetObject().GetSHA()}
	if seen.commit == "" {
		return seen, fmt.Errorf("GitHub's answer names no commit for %s", b)
	}
	var file github.RepositoryContent
	if err := b.getFile(ctx, seen.commit, "application/vnd.github.object+json", &file); err != nil {
		return seen, unlessNotFound(err)
	}
	if file.GetType() != "file" || file.GetSHA() == "" {
		return seen, fmt.Errorf("%s is not a file", branchFile)
	}
	seen.blob = file.GetSHA()
	if seen.data, err = b.content(ctx, seen.commit, &file); err == nil && len(seen.data) != file.GetSize() {
		err = fmt.Errorf("got %d of the %d bytes of %s: %w", len(seen.data), file.GetSize(), branchFile, io.ErrUnexpectedEOF)
	}
	return seen, err
}

// content fetches what GitHub leaves out of its description of a file over 1 MB.
func (b Branch) content(ctx context.Context, commit string, file *github.RepositoryContent) ([]byte, error) {
	if file.GetEncoding() != "none" {
		content, err := file.GetContent()
		return []byte(content), err
	}
	var raw bytes.Buffer
	err := b.getFile(ctx, commit, "application/vnd.github.raw+json", &raw)
	return raw.Bytes(), err
}

// getFile stands in for go-github's GetContents, which cannot choose a media type.
func (b Branch) getFile(ctx context.Context, commit, mediaType string, into any) error {
	path := fmt.Sprintf("repos/%s/%s/contents/%s?ref=%s", b.Owner, b.Repo, branchFile, url.QueryEscape(commit))
	request, err := b.Client.NewRequest(http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", mediaType)
	_, err = b.Client.Do(ctx, request, into)
	return err
}

func unlessNotFound(err error) error {
	if code, _ := githubapi.Status(err); code == http.StatusNotFound {
		return nil
	}
	return err
}

// replace fails unless the file is still as seen.
func (b Branch) replace(ctx context.Context, seen snapshot, data []byte) error {
	file := &github.RepositoryContentFileOptions{Message: github.String(commitMessage), Content: data, Branch: &b.Name}
	if seen.blob != "" {
		file.SHA = &seen.blob
	}
	_, _, err := b.Client.Repositories.UpdateFile(ctx, b.Owner, b.Repo, branchFile, file)
	return err
}

// create fails if the branch exists.
func (b Branch) create(ctx context.Context, data []byte) error {
	git := b.Client.Git
	blob, _, err := git.CreateBlob(ctx, b.Owner, b.Repo, &github.Blob{
		Content: github.String(base64.StdEncoding.EncodeToString(data)), Encoding: github.String("base64"),
	})
	if err != nil {
		return err
	}
	tree, _, err := git.CreateTree(ctx, b.Owner, b.Repo, "", []*github.TreeEntry{
		{Path: github.String(branchFile), Mode: github.String("100644"), Type: github.String("blob"), SHA: blob.SHA},
	})
	if err != nil {
		return err
	}
	commit, _, err := git.CreateCommit(ctx, b.Owner, b.Repo, &github.Commit{Message: github.String(commitMessage), Tree: tree}, nil)
	if err != nil {
		return err
	}
	_, _, err = git.CreateRef(ctx, b.Owner, b.Repo, &github.Reference{Ref: github.String("refs/heads/" + b.Name), Object: &github.GitObject{SHA: commit.SHA}})
	return err
}
