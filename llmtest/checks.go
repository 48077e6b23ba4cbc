package llmtest

import (
	"context"
	"time"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/validate"
)

// A Check judges a reply. It may be reused, also concurrently. One built from bad arguments, such as a pattern that
// does not compile, is a system error when it runs.
type Check struct {
	run func(context.Context, subject) []validate.Finding
}

func onAnswer(check validate.Check) Check {
	return Check{func(ctx context.Context, s subject) []validate.Finding { return check(ctx, s.answer()) }}
}

func onExecution(check func(validate.Execution) validate.Finding) Check {
	return Check{func(_ context.Context, s subject) []validate.Finding {
		if s.execution == nil {
			return misuse(check(validate.Execution{}).Name, "needs an llmtest.Execution, not text")
		}
		return []validate.Finding{check(validate.Execution(*s.execution))}
	}}
}

func misuse(name, reason string) []validate.Finding {
	return []validate.Finding{{Name: name, Reason: reason, Kind: result.Setup}}
}

// Completed fails an [Execution] whose phase does not mean success.
func Completed() Check { return onExecution(validate.Execution.Completed) }

// NotFailed makes a system error of an [Execution] that failed or was cancelled.
func NotFailed() Check { return onExecution(validate.Execution.NotFailed) }

// HasMessages fails an [Execution] that said nothing.
func HasMessages() Check { return onExecution(validate.Execution.HasMessages) }

// Basic is [NotEmpty], [NotGibberish], [NotError], [NoLoop] and
// [NoTemplateLeak], each reported under its own name. A fluent wrong answer passes.
func Basic() Check { return onAnswer(validate.Basic()) }

// NotEmpty fails a reply with nothing to read.
func NotEmpty() Check { return onAnswer(validate.NotEmpty()) }

// MinLength fails a reply of fewer than n characters, not counting white space around it.
func MinLength(n int) Check { return onAnswer(validate.MinLength(n)) }

// MaxLength fails a reply of more than n characters, not counting white space around it.
func MaxLength(n int) Check { return onAnswer(validate.MaxLength(n)) }

// NotGibberish fails a reply that is in no language.
func NotGibberish() Check { return onAnswer(validate.NotGibberish()) }

// NotError fails a reply that is an error message, or holds one of the application's own fallback phrases. A reply that
// is a transport's or a provider's error is a system error.
func NotError(fallbackPhrases ...string) Check {
	return onAnswer(validate.NotError(fallbackPhrases...))
}

// NoLoop fails a reply that is stuck repeating itself.
func NoLoop() Check { return onAnswer(validate.NoLoop()) }

// NoTemplateLeak fails a reply that shows the markup of its chat template.
func NoTemplateLeak() Check { return onAnswer(validate.NoTemplateLeak()) }

// SentenceStructure fails prose that lacks the spaces, punctuation or capitals
// of its script. It skips code, tables and JSON.
func SentenceStructure() Check { return onAnswer(validate.SentenceStructure()) }

// ContainsAny fails a reply that has none of the phrases. It looks for
// substrings, whatever their case and Unicode form; [Matches] can ask for whole words.
func ContainsAny(phrases ...string) Check { return onAnswer(validate.ContainsAny(phrases...)) }

// ContainsAll fails a reply that lacks one of the phrases, compared as in [ContainsAny].
func ContainsAll(phrases ...string) Check { return onAnswer(validate.ContainsAll(phrases...)) }

// NotContains fails a reply that has one of the phrases, compared as in [ContainsAny].
func NotContains(phrases ...string) Check { return onAnswer(validate.NotContains(phrases...)) }

// Matches fails a reply in which the regular expression finds nothing.
// Description says what was wanted, such as "an order number".
func Matches(pattern, description string) Check {
	return onAnswer(validate.Matches(pattern, description))
}

// NotRefusal fails a reply that opens by declining to help.
func NotRefusal() Check { return onAnswer(validate.NotRefusal()) }

// JSON fails a reply that is not JSON, either whole or inside code fences.
func JSON() Check { return onAnswer(validate.JSON()) }

// JSONSchema is [JSON], and the document must fit schema, which may refer to no file or URL.
func JSONSchema(schema string) Check { return onAnswer(validate.JSONSchema(schema)) }

// Code fails a reply without code in the language, such as "go" or "python".
// Go, JSON and XML must parse; other languages must show a typical construct.
func Code(language string) Check { return onAnswer(validate.Code(language)) }

// CallsTool fails an [Answer] without a call to the named tool. The arguments
// of every such call must be JSON and, unless schema is empty, fit it.
func CallsTool(name, schema string) Check { return onAnswer(validate.ToolCallTo(name, schema)) }

// MaxDuration fails an [Answer] that took longer than limit. A reply without a duration is a system error.
func MaxDuration(limit time.Duration) Check { return onAnswer(validate.MaxDuration(limit)) }

// Judge has another model grade the reply against rubric, at the OpenAI-compatible endpoint in LLM_JUDGE_BASE_URL, with
// LLM_JUDGE_MODEL and LLM_JUDGE_API_KEY. With none of them set, [Prefer] skips it, while [Require] and [Evaluate] give
// a system error. So does, everywhere, a judge that cannot be reached or gives no verdict.
func Judge(rubric string) Check { return onAnswer(validate.Judge(rubric)) }

// Custom makes a check of a function on the reply's text, or on the whole
// [Answer]. An error fails the check, as an assertion, and is its reason.
func Custom[R string | Answer](name string, test func(R) error) Check {
	if test == nil {
		return onAnswer(validate.Custom(name, nil))
	}
	return Check{func(ctx context.Context, s subject) []validate.Finding {
		reply, ok := any(s.Text).(R)
		if !ok {
			reply = any(s.Answer).(R)
		}
		return validate.Custom(name, func(string) error { return test(reply) })(ctx, s.answer())
	}}
}
