package ledger

import (
	"io"
	"strings"
	"testing"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
)

func TestTurnedOffNamesTheRetryOnThatKeepsTheEffect(t *testing.T) {
	for _, c := range []struct {
		other OtherRetries
		want  string
	}{
		{OtherRetries{}, "retry-on: assertion,format,connection,timeout,rate_limit,server,unknown."},
		{OtherRetries{Only: []string{"RateLimitError", "TimeoutError"}}, "retry-on: assertion,timeout,rate_limit. Its filter"},
		{OtherRetries{Only: []string{"FlakyTool", "(?<=no) such syntax"}}, "retry-on: assertion,unknown."},
		{OtherRetries{Except: []string{"KeyError", "429|JSON"}}, "retry-on: assertion,connection,timeout,server,unknown."},
		{OtherRetries{Only: []string{"AssertionError"}}, "multiply max-attempts.\n"},
	} {
		book := New(Config{Policy: retry.Policy{On: []result.Kind{result.Assertion}}, Log: io.Discard})
		book.Open("pytest").TurnedOff(c.other)
		if got := strings.Join(book.Finish().Warnings, "") + "\n"; !strings.Contains(got, c.want) {
			t.Errorf("%+v gives %q, which lacks %q", c.other, got, c.want)
		}
	}
}
