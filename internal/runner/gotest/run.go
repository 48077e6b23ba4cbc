package gotest

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/org/llm-e2e-action/internal/ledger/wire"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/runner/gotest/watch"
	"github.com/org/llm-e2e-action/internal/sys/process"
)

// A run is one `go test` of the user's, with every process that follows from it.
type run struct {
	ctx        context.Context
	goPath     string
	dir        string
	shimDir    string
	env        process.Env
	invocation invocation
	// selection is the user's -run and -skip.
	selection selection
	// share lists this shard's top-level tests by package. It is nil without shards.
	share map[string][]string

	client   *wire.Client
	redactor redact.Redactor
	printer  *printer
	coverage *coverage
	slots    *slots
	binaries *binaries
	watch    watch.Plan
	listing  listing
	// lazyRetries is true if go runs the retries with [lazyCollector].
	lazyRetries bool

	suites   map[string]*suite
	followUp sync.WaitGroup
}

func (r *run) suite(importPath string) *suite {
	if r.suites[importPath] == nil {
		r.suites[importPath] = newSuite(r, importPath)
	}
	return r.suites[importPath]
}

func (r *run) execute() {
	r.warnOfChangedFlags()
	if r.client.Settings.Sharded {
		r.runShard()
	} else {
		r.runFirst()
	}
	r.followUp.Wait()
	if r.ctx.Err() != nil {
		for _, importPath := range r.listing.paths {
			r.suite(importPath).expectListed()
		}
	}
	if err := r.coverage.merge(); err != nil {
		r.client.Problem(result.Problem{
			Kind: result.Setup, Message: "could not add the retries to the coverage profile: " + err.Error(),
		})
	}
}

// runFirst runs the user's command. Each package's retries start as soon as -p has room for them.
func (r *run) runFirst() {
	packages, unfinished := r.invocation.packages, len(r.listing.paths)
	if plain := r.startSpecs(); len(plain) < unfinished {
		packages, unfinished = plain, len(plain)
		if r.slots.firstProcessNeeds(unfinished); unfinished == 0 {
			return
		}
	}
	extra := slices.Concat(r.selection.args(), r.binaries.args(""), r.wrapperArgs(false))
	first := testProcess{
		run: r, round: 1, suiteOf: r.suite,
		args: r.invocation.testArgs(packages, false, extra...),
		ended: func(s *suite, crashed bool) {
			if crashed || s.anyDue() {
				r.followUp.Go(func() {
					if crashed {
						s.resume(r.selection)
					}
					s.retry()
				})
			} else {
				s.finish()
			}
			if unfinished--; unfinished >= 0 {
				r.slots.firstProcessNeeds(unfinished)
			}
		},
	}
	first.execute()
	r.slots.firstProcessNeeds(0)
}

func (r *run) warnOfChangedFlags() {
	if r.invocation.on("failfast") {
		r.client.Warn("go test ran without -failfast: stopping at a failure that a retry then clears " +
			"would leave later tests unrun.")
	}
	if count := r.invocation.get("count"); count != "" && count != "1" {
		r.client.Warn(fmt.Sprintf("go test ran with -count=1 instead of -count=%s. To ask for several passes "+
			"of each test, set min-passes.", count))
	}
}

// slots keeps the test binaries of all processes within the user's -p. The first process starts out holding every slot.
type slots struct {
	free chan struct{}
	// lent is how many the first process has given up.
	lent int
}

func newSlots(p int) *slots { return &slots{free: make(chan struct{}, p)} }

// firstProcessNeeds frees what the first process cannot use, with so many packages unfinished.
// Only the first process's goroutine calls it.
func (s *slots) firstProcessNeeds(unfinished int) {
	for ; s.lent < cap(s.free)-max(unfinished, 0); s.lent++ {
		s.free <- struct{}{}
	}
}

func (s *slots) take() (release func()) {
	<-s.free
	return func() { s.free <- struct{}{} }
}
