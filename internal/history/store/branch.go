package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"regexp"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/google/go-github/v60/github"

	"github.com/org/llm-e2e-action/internal/github/githubapi"
)

const (
	updateBound = 3 * time.Minute
	maxRaces    = 30
	// maxStalls limits conflicts in a row during which the branch did not move. Another writer would have moved it,
	// though GitHub may be slow to show that, so these have another cause, such as a ruleset.
	maxStalls = 5
)

// Branch is a [Store] in the file history.json on a branch, which it creates as an orphan if need be. Each write names
// the version that it replaces, or none, and GitHub refuses it if that is out of date. So a write never overwrites
// unread content, whether after a race or after a 404 that hid the file from the token.
type Branch struct {
	Client            *github.Client // from [githubapi.NewClient]
	Owner, Repo, Name string
}

func (b Branch) String() string { return "the branch " + b.Name }

// Load implements [Store].
func (b Branch) Load(ctx context.Context) ([]byte, error) {
	if err := b.checkName(); err != nil {
		return nil, err
	}
	var seen snapshot
	err := githubapi.Retry(ctx, func(ctx context.Context) (err error) {
		seen, err = b.read(ctx)
		return err
	})
	switch {
	case err != nil:
		return nil, explain(err, "contents: read")
	case seen.blob == "":
		return nil, fmt.Errorf("%s: %w, or the token cannot see it", branchFile, fs.ErrNotExist)
	}
	return seen.data, nil
}

// Update implements [Store].
func (b Branch) Update(ctx context.Context, change func(old []byte) ([]byte, error)) error {
	if err := b.checkName(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, updateBound)
	defer cancel()
	previous, stalls := "", 0
	waits := &backoff.ExponentialBackOff{
		InitialInterval: 150 * time.Millisecond, RandomizationFactor: 2.0 / 3, Multiplier: 2, MaxInterval: 6 * time.Second,
	}
	lostRace, err := backoff.Retry(ctx, func() (bool, error) {
		commit, err := b.swap(ctx, change)
		if commit != previous {
			previous, stalls = commit, 0
		}
		if stalls++; !mayBeLostRace(err) || stalls == maxStalls {
			return false, backoff.Permanent(explain(err, "contents: write"))
		}
		return true, fmt.Errorf("other runs wrote to it first, %d times in a row", maxRaces)
	}, backoff.WithBackOff(waits), backoff.WithMaxTries(maxRaces))
	if lostRace && ctx.Err() != nil {
		return fmt.Errorf("gave up while other runs were writing to it: %w", ctx.Err())
	}
	return err
}

// swap is one compare-and-swap. It returns the commit that it started from.
func (b Branch) swap(ctx context.Context, change func(old []byte) ([]byte, error)) (string, error) {
	var seen snapshot
	err := githubapi.Retry(ctx, func(ctx context.Context) (err error) {
		if seen, err = b.read(ctx); err != nil {
			return err
		}
		data, err := change(bytes.Clone(seen.data))
		switch {
		case err != nil:
			return err
		case seen.commit == "":
			return b.create(ctx, data)
		case seen.blob != "" && bytes.Equal(data, seen.data):
			// The last try went through, and only its reply was lost.
			return nil
		}
		return b.replace(ctx, seen, data)
	})
	return seen.commit, err
}

// mayBeLostRace is true for GitHub's two conflict statuses, and for the 404 of a branch deleted since it was read.
func mayBeLostRace(err error) bool {
	code, _ := githubapi.Status(err)
	return code == http.StatusConflict || code == http.StatusUnprocessableEntity || code == http.StatusNotFound
}

// explain adds advice to an HTTP error from GitHub, and returns any other error unchanged.
func explain(err error, permission string) error {
	code, message := githubapi.Status(err)
	var advice string
	switch {
	case code == 0:
		return err
	case githubapi.RateLimited(err):
		advice = "; the token is over its rate limit"
	case code == http.StatusUnauthorized:
		advice = "; check github-token"
	case code == http.StatusForbidden, code == http.StatusNotFound:
		advice = fmt.Sprintf("; give the job the permission `%s`", permission)
	case mayBeLostRace(err):
		advice = "; check that no ruleset or branch protection covers the branch"
	}
	return fmt.Errorf("GitHub answered %d %q%s", code, message, advice)
}

// badBranchName matches what git forbids in a branch name. That also protects the URL path that the name goes into.
var badBranchName = regexp.MustCompile(`^$|^@$|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|^[/.-]|/\.|[/.]$|\.lock(/|$)`)

func (b Branch) checkName() error {
	if badBranchName.MatchString(b.Name) {
		return errors.New("git allows no branch of that name; use one such as llm-e2e-history")
	}
	return nil
}
