package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/org/llm-e2e-action/internal/github/githubapi"
	"github.com/org/llm-e2e-action/internal/history"
	"github.com/org/llm-e2e-action/internal/history/store"
	"github.com/org/llm-e2e-action/internal/options"
	"github.com/org/llm-e2e-action/internal/result"
)

// A storedHistory is the user's history, before and after this run was added. Trouble with it is only ever a warning.
type storedHistory struct {
	before, after history.History
	// store is nil if there is no history, or none that could be read.
	store    store.Store
	warnings []string
}

func (p *Pipeline) openHistory(ctx context.Context) {
	where, err := p.historyStore()
	if err != nil {
		p.warnOfHistory("The history is not used, so tests get plain retries: %v", err)
	}
	if where == nil {
		return
	}
	switch p.history.before, err = loadHistory(ctx, where); {
	case errors.Is(err, fs.ErrNotExist):
		p.warnOfHistory("There is no history in %s yet, or it is out of reach, so tests get plain retries. "+
			"Runs on the default branch start one.", where)
	case err != nil:
		p.warnOfHistory("The history in %s could not be read, so tests get plain retries and it is left as it is: %v", where, err)
		return
	}
	p.history.store, p.history.after = where, p.history.before
}

// History reads the history that the options name, for a command that can do nothing without it.
func (p *Pipeline) History(ctx context.Context) (h history.History, err error) {
	where, err := p.historyStore()
	if err != nil {
		return h, err
	}
	if h, err = loadHistory(ctx, where); err != nil {
		return h, fmt.Errorf("the history in %s could not be read: %w", where, err)
	}
	return h, nil
}

func loadHistory(ctx context.Context, where store.Store) (history.History, error) {
	data, err := where.Load(ctx)
	if err != nil {
		return history.History{}, err
	}
	return history.Parse(data)
}

func (p *Pipeline) historyStore() (store.Store, error) {
	o, event := p.options, p.event
	switch {
	case o.History != "":
		return store.File(o.History), nil
	case o.HistoryBranch == "":
		return nil, nil
	case event.Repository() == "" || o.Token == "":
		return nil, errors.New("history-branch needs GITHUB_REPOSITORY and a token")
	case o.HistoryBranch == event.DefaultBranch:
		return nil, fmt.Errorf("history-branch names the default branch %q; "+
			"choose a branch of its own, such as llm-e2e-history", o.HistoryBranch)
	}
	client, err := githubapi.NewClient(event.APIURL, o.Token)
	if err != nil {
		return nil, err
	}
	return store.Branch{Client: client, Owner: event.Owner, Repo: event.Repo, Name: o.HistoryBranch}, nil
}

func (p *Pipeline) warnOfHistory(format string, args ...any) {
	if warning := p.line(fmt.Sprintf(format, args...)); !slices.Contains(p.history.warnings, warning) {
		p.history.warnings = append(p.history.warnings, warning)
	}
}

// findBranch sets offBranch. It comes before the command, which may change the checkout.
func (p *Pipeline) findBranch(ctx context.Context) {
	o := p.options
	if p.offBranch = !p.event.OnDefaultBranch() || o.PRNumber != 0; p.offBranch || o.RecordHistory == options.RecordAlways {
		return
	}
	stray := p.strayCheckout(ctx)
	if p.offBranch = stray != ""; p.offBranch && o.RecordHistory == options.RecordAuto && o.History+o.HistoryBranch != "" {
		p.warnOfHistory("This run is not added to the history, since %s. If it does test that branch, "+
			"set record-history to always.", stray)
	}
}

// offBranchInWorkflow leaves out a run outside GitHub, about which nothing is known.
func (p *Pipeline) offBranchInWorkflow() bool {
	return p.offBranch && p.event.Name != "" && p.options.RecordHistory != options.RecordAlways
}

// identity is an empty run with the fields that say which history this execution belongs to.
func (p *Pipeline) identity() result.Run {
	run := result.Run{Leg: p.leg, Shard: p.options.Shard, OffDefaultBranch: p.offBranchInWorkflow()}
	if !p.options.NamesLeg() {
		run.Step = p.step.id
	}
	return run
}

// onBase reports whether run is of the branch that the history follows.
func (p *Pipeline) onBase(run result.Run) bool {
	return p.options.RecordHistory == options.RecordAlways || !p.offBranch && !run.OffDefaultBranch
}

func (p *Pipeline) origin(run result.Run) history.Origin {
	origin := history.Origin{Branch: p.event.HeadBranch, Commit: p.event.Commit, WorkflowRun: p.event.RunID}
	if origin.WorkflowRun != 0 {
		origin.Step = run.Step
	}
	return origin
}

// historyLeg is the name of run's leg in h.
func (p *Pipeline) historyLeg(h history.History, run result.Run) string {
	return h.LegFor(run.Leg, p.origin(run))
}

// addToHistory records a run, if this is the place for that.
func (p *Pipeline) addToHistory(ctx context.Context, run result.Run) {
	switch when := p.options.RecordHistory; {
	case p.history.store == nil, when == options.RecordNever, ctx.Err() != nil, result.Count(run.Tests).NoneRan():
		return
	case run.ModelCalls == result.Replay:
		fmt.Fprintln(p.log, "llm-e2e: this is a replay, so the history is not written")
		return
	case !p.onBase(run):
		fmt.Fprintln(p.log, "llm-e2e: not on the default branch, so the history is read and not written")
		return
	}
	origin := p.origin(run)
	origin.Recorded = time.Now().UTC().Truncate(time.Second)
	var written history.History
	err := p.history.store.Update(ctx, func(old []byte) ([]byte, error) {
		latest, err := history.Parse(old)
		if err != nil {
			return nil, err
		}
		latest.Add(run, origin)
		written = latest
		return latest.Bytes()
	})
	if err != nil {
		p.warnOfHistory("This run was not added to the history in %s: %v", p.history.store, err)
		return
	}
	p.history.after = written
	fmt.Fprintf(p.log, "llm-e2e: recorded in %s\n", p.history.store)
}
