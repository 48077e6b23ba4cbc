package store

import (
	"context"
	"errors"

	"github.com/google/go-github/v60/github"
)

// Branch is a [Store] on an orphan branch of a repository.
type Branch struct {
	Client            *github.Client
	Owner, Repo, Name string
}

func (b Branch) String() string { return "the branch " + b.Name }

// Load implements [Store].
func (b Branch) Load(ctx context.Context) ([]byte, error) { return nil, errors.ErrUnsupported }

// Update implements [Store].
func (b Branch) Update(ctx context.Context, change func(old []byte) ([]byte, error)) error {
	return errors.ErrUnsupported
}
