// Package rounds is the retry loop for frameworks that cannot repeat a test in place, and so are started again. A
// round is one such start. It gives every test that is due one more attempt.
package rounds

import (
	"context"
	"time"

	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/sys/delay"
)

// A Session is a [ledger.Session], in this process or in another.
type Session interface {
	Record(ledger.AttemptReport) ledger.Reply
	Missed(id result.TestID, rounds int) ledger.Reply
}

// A Test is a runner's copy of the ledger's latest reply on one test.
type Test struct {
	ID result.TestID
	ledger.Reply
	// Rounds counts the rounds that could have run it, the first included.
	Rounds int
	// recordedIn is the latest round that recorded an attempt of it, or 0.
	recordedIn int
}

// Recorded reports whether the ledger has any attempt of the test.
func (t *Test) Recorded() bool { return t.recordedIn > 0 }

// A Round is one more start of the framework.
type Round struct {
	// Tests are all that it may run, due or not.
	Tests []*Test
	// Run starts the framework, and passes each attempt to [Loop.Record].
	Run func()
}

// A Loop runs the rounds of one suite. It is not safe for concurrent use.
type Loop struct {
	Session Session
	retries int
}

// Round is the number of the round in progress, from 1.
func (l *Loop) Round() int { return l.retries + 1 }

// Record reports an attempt of test, and keeps the reply in it.
func (l *Loop) Record(test *Test, report ledger.AttemptReport) {
	report.Test, report.Rounds = test.ID, test.Rounds
	test.Reply, test.recordedIn = l.Session.Record(report), l.Round()
}

// Retry follows the first round. It runs the rounds that plan returns until plan returns none, or ctx ends. A test
// that was due and got no attempt in its round is reported as missed, so the loop always ends.
func (l *Loop) Retry(ctx context.Context, plan func() []Round) {
	for next := plan(); len(next) > 0 && delay.Sleep(ctx, longestWait(next[0].Tests)); next = plan() {
		for _, round := range next {
			l.retries++
			for _, test := range round.Tests {
				test.Rounds++
			}
			round.Run()
			for _, test := range round.Tests {
				if test.Again && test.recordedIn != l.Round() {
					test.Reply = l.Session.Missed(test.ID, test.Rounds)
				}
			}
		}
	}
}

func longestWait(tests []*Test) time.Duration {
	seconds := 0.0
	for _, test := range tests {
		if test.Again {
			seconds = max(seconds, test.WaitSeconds)
		}
	}
	return time.Duration(seconds * float64(time.Second))
}
