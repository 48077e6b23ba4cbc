package llmtest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/org/llm-e2e-action/llmtest"
)

var errDenied = errors.New("401 Unauthorized")

// model gives the replies in turn, each after a second. "!" is an API error.
func model(replies ...string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) {
		time.Sleep(time.Second)
		reply := replies[0]
		if replies = replies[1:]; reply == "!" {
			return "", errDenied
		}
		return reply, nil
	}
}

func TestRequesterRetriesOnlyBlankReplies(t *testing.T) {
	for name, c := range map[string]struct {
		variable           string
		maxCalls           int
		replies            []string
		want               string
		err                error
		successful, failed int
	}{
		"first reply":         {replies: []string{"Hello!"}, want: "Hello!", successful: 1},
		"empty, then a reply": {replies: []string{"", "Hello!"}, want: "Hello!", successful: 1, failed: 1},
		"all blank":           {replies: []string{"", " \n", "\u00a0\t", "late"}, err: llmtest.ErrEmptyReply, failed: 3},
		"API error":           {replies: []string{"!", "late"}, err: errDenied, failed: 1},
		"empty, then error":   {replies: []string{"", "!", "late"}, err: errDenied, failed: 2},
		"the variable":        {variable: "4", replies: []string{"", "", "", "Hi"}, want: "Hi", successful: 1, failed: 3},
		"the field wins":      {variable: "4", maxCalls: 1, replies: []string{"", "Hi"}, err: llmtest.ErrEmptyReply, failed: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("LLM_RETRY_ATTEMPTS", c.variable)
			synctest.Test(t, func(t *testing.T) {
				logged := 0
				r := llmtest.Requester{MaxCalls: c.maxCalls, Logf: func(string, ...any) { logged++ }}
				if got, err := r.Do(t.Context(), model(c.replies...)); got != c.want || !errors.Is(err, c.err) {
					t.Errorf("got %q, %v; want %q, %v", got, err, c.want, c.err)
				}
				calls := c.successful + c.failed
				took := time.Duration(calls) * time.Second
				want := llmtest.RequestStats{
					Successful: c.successful, Failed: c.failed, SuccessRate: float64(c.successful) / float64(calls),
					Recent: 1, Mean: took, Min: took, Max: took,
				}
				if diff := cmp.Diff(want, r.Stats()); diff != "" || logged != calls-1 {
					t.Errorf("%d retries logged for %d calls; stats (-want +got):\n%s", logged, calls, diff)
				}
			})
		})
	}
}

func TestReplyThatFailsValidationIsOneSuccessfulCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r llmtest.Requester
		reply, err := r.Do(t.Context(), model("A reply far longer than was asked for.", "Short."))
		llmtest.NoError(t, err)
		findings, err := llmtest.Evaluate(t.Context(), reply, llmtest.MaxLength(10))
		llmtest.NoError(t, err)
		if stats := r.Stats(); findings.Passed() || stats.Successful != 1 || stats.Failed != 0 {
			t.Errorf("got %+v and %+v", findings, stats)
		}
	})
}

func TestRequesterRefusesBadLimits(t *testing.T) {
	for _, value := range []string{"0", "-1", "three", "2.5"} {
		t.Setenv("LLM_RETRY_ATTEMPTS", value)
		_, err := new(llmtest.Requester).Do(t.Context(), model())
		if want := fmt.Sprintf("LLM_RETRY_ATTEMPTS is %q", value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestRequesterStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var r llmtest.Requester
	_, err := r.Do(ctx, func(context.Context) (string, error) { cancel(); return "", nil })
	if !errors.Is(err, context.Canceled) || r.Stats().Failed != 1 {
		t.Errorf("got %v and %+v", err, r.Stats())
	}
}

func TestSharedRequesterTimesItsLatestRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := llmtest.Requester{MaxCalls: 3, Logf: func(string, ...any) {}}
		var group sync.WaitGroup
		for i := range 150 {
			// Fifty requests each take one, two and three seconds.
			group.Go(func() { _, _ = r.Do(t.Context(), model([]string{"", "", "Hi"}[i%3:]...)) })
		}
		group.Wait()
		want := llmtest.RequestStats{
			Successful: 150, Failed: 150, SuccessRate: 0.5, Recent: 100, Mean: 2500 * time.Millisecond, Min: 2 * time.Second, Max: 3 * time.Second,
		}
		if diff := cmp.Diff(want, r.Stats()); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestRequestMayOutliveItsTest(t *testing.T) {
	var ctx context.Context
	ended := &recorder{}
	t.Run("ended", func(t *testing.T) { ended.TB = t; ctx = context.WithoutCancel(llmtest.Context(ended)) })
	synctest.Test(t, func(t *testing.T) {
		r := llmtest.Requester{MaxCalls: 2}
		if reply, err := r.Do(ctx, model("", "Hi")); reply != "Hi" || err != nil || len(ended.logs) > 0 {
			t.Errorf("got %q, %v, and the logs %q", reply, err, ended.logs)
		}
	})
}
