// Package comment keeps one sticky comment on a pull request up to date.
package comment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v60/github"

	"github.com/org/llm-e2e-action/internal/github/githubapi"
	"github.com/org/llm-e2e-action/internal/sys/delay"
)

// MaxBody is the longest Request.Body in bytes: GitHub's limit, less room for
// the marker, the memory and the notes on an older commit and on a shared key.
const MaxBody = 65536 - 1024 - maxMemory

const (
	mergeTimeout = 15 * time.Second
	// settlingTime lets a write that races with ours arrive before we look for it.
	settlingTime = 2 * time.Second
)

var (
	// ErrNoPullRequest means that there is nowhere to comment. It is not a failure.
	ErrNoPullRequest = errors.New("this run belongs to no open pull request")
	// ErrSuperseded means that the comment was left to a newer run.
	ErrSuperseded = errors.New("the pull request has moved on since this run started, so its comment is left to the newer run")
)

// Request says what to post, and where.
type Request struct {
	// Key tells this comment from our others on the same pull request, such
	// as those of other jobs and matrix legs. It may be any text.
	Key string
	// Step tells apart the steps of one workflow run that share a key, and Label describes this one to a reader.
	Step, Label string
	// Number is the pull request, or 0 to find it from the event.
	Number int
	// Body is Markdown of at most MaxBody bytes.
	Body   string
	Memory Memory
	// UpdateOnly brings an existing comment up to date but creates none.
	UpdateOnly bool
}

// Post creates or updates the comment and returns its URL, which is empty when UpdateOnly found nothing to update. Any
// error other than [ErrNoPullRequest] and [ErrSuperseded] is worded to be shown as a warning, with its fix.
func Post(ctx context.Context, client *github.Client, event githubapi.Event, req Request) (url string, err error) {
	req.Body = strings.ToValidUTF8(req.Body, "?")
	if len(req.Body) > MaxBody {
		return "", fmt.Errorf("the comment was not posted: it has %d bytes, and at most %d fit", len(req.Body), MaxBody)
	}
	p := &poster{client: client, event: event, req: req, number: cmp.Or(req.Number, event.PullRequest)}
	if event.Repo == "" {
		if p.number == 0 {
			return "", ErrNoPullRequest
		}
		return "", errors.New("the comment was not posted: GITHUB_REPOSITORY is not set; set it to owner/name")
	}
	// The whole exchange is repeated, not the one request. That finds a
	// comment whose reply was lost, and one that a newer run wrote meanwhile.
	err = githubapi.Retry(ctx, func(ctx context.Context) (err error) {
		url, err = p.post(ctx)
		return err
	})
	if err != nil {
		return "", p.explain(err)
	}
	if p.contested && delay.Sleep(ctx, settlingTime) {
		// If a neighbour has written over our comment meanwhile, this makes another.
		ctx, cancel := context.WithTimeout(ctx, mergeTimeout)
		defer cancel()
		if settled, err := p.post(ctx); err == nil {
			url = settled
		}
	}
	return url, nil
}

// poster holds what one call of Post has learned.
type poster struct {
	client *github.Client
	event  githubapi.Event
	req    Request
	number int    // 0 until found
	author string // "" until needed
	// contested is true once we have written to a comment that a neighbour may have chosen too.
	contested bool
}

// sticky is an existing comment of ours with the request's key.
type sticky struct {
	id     int64
	memory Memory
	marker
}

func (p *poster) post(ctx context.Context) (string, error) {
	pull, err := p.pullRequest(ctx)
	if err != nil {
		return "", err
	}
	draft := newDraft(p.event, p.req, p.number, pull)
	existing, err := p.list(ctx, draft.key)
	if err != nil {
		return "", err
	}
	url, found, err := p.update(ctx, draft, existing)
	if found || err != nil || p.req.UpdateOnly {
		return url, err
	}
	created, _, err := p.client.Issues.CreateComment(ctx, p.event.Owner, p.event.Repo, p.number, draft.comment(existing))
	if err != nil {
		return "", err
	}
	p.author = cmp.Or(created.GetUser().GetLogin(), p.author)
	return p.mergeDuplicates(ctx, draft, created.GetHTMLURL())
}

// mergeDuplicates merges the comment just created at url with any that another run created at the same moment; GitHub
// has no compare-and-swap to prevent that. If it cannot, the comment is still posted, and the next run merges them.
func (p *poster) mergeDuplicates(ctx context.Context, draft draft, url string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, mergeTimeout)
	defer cancel()
	if existing, err := p.list(ctx, draft.key); err == nil && len(existing) > 1 {
		merged, found, err := p.update(ctx, draft, existing)
		if found || errors.Is(err, ErrSuperseded) {
			return merged, err
		}
	}
	return url, nil
}

// update writes the draft into the oldest comment that it replaces. A comment is only ever deleted in favour of an
// older one, so runs that race cannot delete them all between them.
func (p *poster) update(ctx context.Context, draft draft, existing []sticky) (url string, found bool, err error) {
	if i := slices.IndexFunc(existing, func(s sticky) bool { return draft.yieldsTo(s.marker) }); i >= 0 {
		p.remove(ctx, filter(replaced(draft.memory, existing[i+1:]), func(s sticky) bool { return s.marker == draft.marker }))
		return "", false, ErrSuperseded
	}
	taken := replaced(draft.memory, existing)
	for i, old := range taken {
		edited, _, err := p.client.Issues.EditComment(ctx, p.event.Owner, p.event.Repo, old.id, draft.comment(existing))
		if code, _ := githubapi.Status(err); code == http.StatusNotFound {
			continue // deleted since it was listed
		}
		if err != nil {
			return "", false, err
		}
		p.remove(ctx, taken[i+1:])
		p.contested = p.contested || contested(draft.memory, taken)
		return edited.GetHTMLURL(), true, nil
	}
	return "", false, nil
}

// remove deletes duplicates. What it cannot delete is left to the next run.
func (p *poster) remove(ctx context.Context, duplicates []sticky) {
	for _, duplicate := range duplicates {
		_, _ = p.client.Issues.DeleteComment(ctx, p.event.Owner, p.event.Repo, duplicate.id)
	}
}

// list returns our comments with this key, or all of them if it is empty, oldest first.
func (p *poster) list(ctx context.Context, key string) ([]sticky, error) {
	comments, err := allPages(func(page github.ListOptions) ([]*github.IssueComment, *github.Response, error) {
		return p.client.Issues.ListComments(ctx, p.event.Owner, p.event.Repo,
			p.number, &github.IssueListCommentsOptions{ListOptions: page})
	})
	if err != nil {
		return nil, err
	}
	var ours []sticky
	for _, comment := range comments {
		mark, ok := parseMarker(comment.GetBody())
		// A page can repeat a comment, which must not become its own duplicate.
		if !ok || key != "" && mark.key != key ||
			slices.ContainsFunc(ours, func(s sticky) bool { return s.id == comment.GetID() }) {
			continue
		}
		if p.author == "" {
			if p.author, err = tokenLogin(ctx, p.client); err != nil {
				return nil, err
			}
		}
		if strings.EqualFold(comment.GetUser().GetLogin(), p.author) {
			ours = append(ours, sticky{id: comment.GetID(), memory: parseMemory(comment.GetBody()), marker: mark})
		}
	}
	return ours, nil
}

func allPages[T any](fetch func(github.ListOptions) ([]T, *github.Response, error)) ([]T, error) {
	var all []T
	for page := 1; ; {
		items, resp, err := fetch(github.ListOptions{Page: page, PerPage: 100})
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if resp.NextPage <= page {
			return all, nil
		}
		page = resp.NextPage
	}
}
