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
	"github.com/org/llm-e2e-action/internal/history"
)

const (
	branchFile = "history.json"
	// [skip ci] matters only when the token is not GITHUB_TOKEN and the branch holds workflows.
	commitMessage = "Record a run of llm-e2e [skip ci]"
)

// A snapshot is the file at one commit. commit is "" if there is no branch, and blob is "" if there is no file.
type snapshot struct {
	commit, blob string
	data         []byte
}

// read fetches the file by commit rather than by branch name, so that its blob id and content match even if the
// branch moves between requests, and a tag of the same name is never read instead.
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
	if err := history.MaxSize.Check(int64(file.GetSize())); err != nil {
		return seen, err
	}
	seen.blob = file.GetSHA()
	if seen.data, err = b.content(ctx, seen.commit, &file); err == nil && len(seen.data) != file.GetSize() {
		err = fmt.Errorf("got %d of the %d bytes of %s: %w", len(seen.data), file.GetSize(), branchFile, io.ErrUnexpectedEOF)
	}
	return seen, err
}

// content decodes the file. Over 1 MB, GitHub leaves the content out and it takes a second request.
func (b Branch) content(ctx context.Context, commit string, file *github.RepositoryContent) ([]byte, error) {
	if file.GetEncoding() != "none" {
		content, err := file.GetContent()
		return []byte(content), err
	}
	var raw bytes.Buffer
	err := b.getFile(ctx, commit, "application/vnd.github.raw+json", &raw)
	return raw.Bytes(), err
}

// getFile replaces go-github's GetContents, which cannot choose a media type.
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

// replace fails if the file has changed since it was read.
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
	root := &github.Commit{Message: github.String(commitMessage), Tree: tree}
	commit, _, err := git.CreateCommit(ctx, b.Owner, b.Repo, root, nil)
	if err != nil {
		return err
	}
	ref := &github.Reference{Ref: github.String("refs/heads/" + b.Name), Object: &github.GitObject{SHA: commit.SHA}}
	_, _, err = git.CreateRef(ctx, b.Owner, b.Repo, ref)
	return err
}
