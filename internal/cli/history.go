package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/org/llm-e2e-action/internal/github/githubapi"
	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/history/store"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
)

// A past is the user's history, if there is one. Trouble with it is only ever a warning.
type past struct {
	// History is as it was before this run, and recorded as it is with it.
	history.History
	recorded history.History
	// store is nil if there is no history, or none that could be read.
	store    store.Store
	options  options.Options
	event    githubapi.Event
	warnings []string
	log      io.Writer
	redact   func(string) string
}

func openHistory(ctx context.Context, p Process, o options.Options) *past {
	// publish reports a damaged event file.
	event, _ := githubapi.ReadEvent(p.Env.Get)
	h := &past{options: o, event: event, log: p.console(o).Stream(p.Stdout), redact: p.redactor(o).String}
	where, err := historyStore(o, event)
	if err != nil {
		h.warn("The history is not used, so tests get plain retries: %v", err)
	}
	if where == nil {
		return h
	}
	switch h.History, err = loadHistory(ctx, where); {
	case errors.Is(err, fs.ErrNotExist):
		h.warn("There is no history in %s yet, or it is out of reach, so tests get plain retries. Runs on the default branch start one.", where)
	case err != nil:
		h.warn("The history in %s could not be read, so tests get plain retries and it is left as it is: %v", where, err)
		return h
	}
	h.store, h.recorded = where, h.History
	return h
}

func loadHistory(ctx context.Context, where store.Store) (history.History, error) {
	data, err := where.Load(ctx)
	if err != nil {
		return history.History{}, err
	}
	return history.Parse(data)
}

func historyStore(o options.Options, event githubapi.Event) (store.Store, error) {
	switch {
	case o.History != "":
		return store.File(o.History), nil
	case o.HistoryBranch == "":
		return nil, nil
	case event.Repository() == "" || o.Token == "":
		return nil, errors.New("history-branch needs GITHUB_REPOSITORY and a token")
	case o.HistoryBranch == event.DefaultBranch:
		return nil, fmt.Errorf("history-branch names the default branch %q; choose a branch of its own, such as llm-e2e-history", o.HistoryBranch)
	}
	client, err := githubapi.NewClient(event.APIURL, o.Token)
	if err != nil {
		return nil, err
	}
	return store.Branch{Client: client, Owner: event.Owner, Repo: event.Repo, Name: o.HistoryBranch}, nil
}

func (h *past) warn(format string, args ...any) {
	h.warnings = append(h.warnings, h.redact(text.OneLine(fmt.Sprintf(format, args...))))
}

func (h *past) compare(run *result.Run) {
	if h.store != nil {
		h.Baseline(run.Leg).Compare(run, h.options.Policy.Gate)
	}
}

// record adds a run to the history, if this is the place for that.
func (h *past) record(ctx context.Context, run result.Run) {
	switch when := h.options.RecordHistory; {
	case h.store == nil, when == options.RecordNever, ctx.Err() != nil, result.Count(run.Tests).Executed() == 0:
		return
	case when == options.RecordAuto && !h.event.OnDefaultBranch():
		fmt.Fprintln(h.log, "llm-e2e: not on the default branch, so the history is read and not written")
		return
	}
	origin := history.Origin{Recorded: time.Now().UTC().Truncate(time.Second), Branch: h.event.HeadBranch, Commit: h.event.Commit, WorkflowRun: h.event.RunID}
	var written history.History
	err := h.store.Update(ctx, func(old []byte) ([]byte, error) {
		latest, err := history.Parse(old)
		if err != nil {
			return nil, err
		}
		latest.Add(run, origin)
		written = latest
		return latest.Bytes()
	})
	if err != nil {
		h.warn("This run was not added to the history in %s: %v", h.store, err)
		return
	}
	h.recorded = written
	fmt.Fprintf(h.log, "llm-e2e: recorded in %s\n", h.store)
}
