package llmtest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/org/llm-e2e-action/llmtest"
)

// exampleTest stands for a test's *testing.T, and prints what go test would.
type exampleTest struct{ testing.TB }

func (exampleTest) Helper()                  {}
func (exampleTest) Attr(string, string)      {}
func (exampleTest) Context() context.Context { return context.Background() }
func (exampleTest) Log(args ...any)          { fmt.Println(args...) }
func (exampleTest) Fatal(args ...any)        { fmt.Println(args...) }

var t exampleTest

func ask(string) (string, error) { return "Mugs can be returned.", nil }

func Example() {
	llmtest.Attempts(t, 5)
	reply, err := ask("Can I return a mug?")
	llmtest.NoError(t, err)
	llmtest.Require(t, reply, llmtest.Basic(), llmtest.ContainsAny("refund", "return"))
	llmtest.Prefer(t, reply, llmtest.MinLength(40))
	// Output:
	// llmtest note: warning: min_length: 21 characters, fewer than 40: "Mugs can be returned."
}

func ExampleRequire() {
	llmtest.Require(t, "Your order has shipped.", llmtest.Basic(), llmtest.ContainsAny("refund", "return"))
	// Output:
	// llmtest: contains_any: none of ["refund" "return"] in "Your order has shipped."
	// answer: "Your order has shipped."
}

func ExampleEvaluate() {
	findings, err := llmtest.Evaluate(context.Background(), `{"id": 7}`, llmtest.JSON(), llmtest.ContainsAll("total"))
	for _, finding := range findings {
		fmt.Println(finding.Name, finding.Passed)
	}
	fmt.Println(findings.Passed(), err)
	// Output:
	// json true
	// contains_all false
	// false <nil>
}

func ExampleCustom() {
	calm := llmtest.Custom("calm", func(text string) error {
		if strings.Contains(text, "!!") {
			return errors.New("it shouts")
		}
		return nil
	})
	llmtest.Prefer(t, "Buy now!!", calm)
	// Output: llmtest note: warning: calm: it shouts
}

func ExampleRequester() {
	replies := []string{"", "Hello!"}
	var requester llmtest.Requester
	reply, err := requester.Do(context.Background(), func(context.Context) (string, error) {
		next := replies[0]
		replies = replies[1:]
		return next, nil
	})
	stats := requester.Stats()
	fmt.Println(reply, err, stats.Successful, stats.Failed, stats.SuccessRate)
	// Output: Hello! <nil> 1 1 0.5
}

func ExampleWaitForPhase() {
	// The application's own types.
	type message struct{ Content string }
	type job struct {
		Status   string
		Messages []message
	}
	states := []job{{Status: "IN_PROGRESS"}, {"COMPLETED", []message{{"Let me look."}, {"Your mug is on its way."}}}}
	fetch := func(context.Context) (job, error) {
		next := states[0]
		states = states[1:]
		return next, nil
	}

	done := llmtest.WaitForPhase(t, "COMPLETED", fetch, func(j job) string { return j.Status }, llmtest.PollEvery(time.Millisecond))
	execution := llmtest.NewExecution(done.Status, done.Messages, func(m message) string { return m.Content })
	llmtest.RequireExecution(t, execution, llmtest.ContainsAny("mug"))
	fmt.Println(execution.LastMessage())
	fmt.Printf("%q\n", execution.AllMessages())
	// Output:
	// Your mug is on its way.
	// "Let me look.\n\nYour mug is on its way."
}
