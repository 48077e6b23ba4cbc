// Package llmtest checks a language model's answers in Go tests.
//
//	func TestRefund(t *testing.T) {
//		llmtest.Attempts(t, 5)
//		reply, err := support.Ask(t.Context(), "Can I return a mug?")
//		llmtest.NoError(t, err)
//		llmtest.Require(t, reply, llmtest.Basic(), llmtest.ContainsAny("refund", "return"))
//		llmtest.Prefer(t, reply, llmtest.MinLength(40))
//	}
//
// Under llm-e2e, a test that fails a check is retried, one that meets a system error is not, and each attempt's answers
// and findings reach the reports. Under plain go test the same tests pass and fail alike, in one attempt.
//
// As with t.Fatal, call the functions that can end a test from its own goroutine.
package llmtest
