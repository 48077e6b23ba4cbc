package options

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/org/llm-e2e-action/internal/gate"
	"github.com/org/llm-e2e-action/internal/junit"
	"github.com/org/llm-e2e-action/internal/retry"
)

// An Input is one setting: an input of the action, and a flag of the same name.
type Input struct {
	Name string
	// Description is one paragraph of Markdown.
	Description string
	Default     string
	// Expression, if set, is the default in action.yml, and Implied says in words what holds without a value.
	Expression, Implied string
	// A Repeatable flag is a multi-line input.
	Repeatable bool
	// A Switch is a flag that needs no value.
	Switch bool

	set func(o *Options, value string) error
}

// Inputs lists every input, in the order of the docs. Released names never change.
var Inputs = []Input{
	{
		Name: "command", Implied: "detected",
		Description: "The shell command that runs the suite. It may have several lines, and may start the " +
			"tests through make or a script.",
		set: func(o *Options, v string) error { o.Command = v; return nil },
	},
	{
		Name: "working-directory", Default: ".",
		Description: "Where the command runs.",
		set:         func(o *Options, v string) error { o.WorkingDirectory = v; return nil },
	},
	{
		Name: "max-attempts", Default: "3",
		Description: "Attempts for each test, the first included, from 1 to 20. `auto` chooses them for each test " +
			"from the history, and turns `regression-gate` to `fail`.",
		set: setMaxAttempts,
	},
	{
		Name: "attempts", Repeatable: true,
		Description: "`REGEX=N` gives N attempts to the tests whose names match; the last match wins. " +
			"`N=1` opts a test out of retries. " +
			"`REGEX=K/N` asks for K passes of N attempts, and `3/3` suits a test of what must never happen.",
		set: addOverride,
	},
	{
		Name: "min-passes", Default: "1",
		Description: "Passes that a test needs within its attempts.",
		set:         func(o *Options, v string) (err error) { o.Policy.MinPasses, err = attemptCount(v); return },
	},
	{
		Name: "min-samples", Default: "1",
		Description: "Run every test at least this often, up to 100. One run with 30 makes a history " +
			"that the regression gate can use.",
		set: func(o *Options, v string) (err error) { o.MinSamples, err = sampleCount(v); return },
	},
	{
		Name: "quarantine", Repeatable: true,
		Description: "`REGEX`, or `REGEX=YYYY-MM-DD` with its last day in UTC. The tests whose names " +
			"match run and are reported, and " +
			"their failed assertions do not fail the run. Their system errors do.",
		set: addQuarantine,
	},
	{
		Name: "retry-on", Default: "assertion",
		Description: "The kinds of failure to retry, separated by commas: `assertion`, `format`, `unknown` and, " +
			"after a backoff, `connection`, `timeout`, `rate_limit` and `server`.",
		set: func(o *Options, v string) (err error) { o.Policy.On, err = kinds(v); return },
	},
	{
		Name: "retry-unit", Default: string(retry.UnitAuto),
		Description: "What a Go retry runs. `test`: the whole top-level test. `subtest`: only the subtests that need another " +
			"attempt. `auto`: the whole test, but without the parallel subtests and testify suite methods that need none.",
		set: func(o *Options, v string) (err error) {
			o.RetryUnit, err = oneOf(v, retry.UnitAuto, retry.UnitSubtest, retry.UnitTest)
			return
		},
	},
	{
		Name: "retry-budget", Default: none,
		Description: "The most retries in one run.",
		set: func(o *Options, v string) (err error) {
			o.Policy.Budget, err = orNone(v, retry.NoBudget, atLeast(0))
			return
		},
	},
	{
		Name: "parallel-attempts", Default: "false", Switch: true,
		Description: "Start all of a failed test's remaining attempts at once, where the runner can. " +
			"It saves time and spends calls.",
		set: func(o *Options, v string) (err error) { o.Policy.Parallel, err = boolean(v); return },
	},
	{
		Name: "assertion-pattern", Repeatable: true,
		Description: "A failure whose text matches this regular expression is an assertion, whatever the classifier " +
			"says. Crashes and data races never are.",
		set: func(o *Options, v string) error { return addPattern(&o.Patterns.Assertion, v) },
	},
	{
		Name: "system-pattern", Repeatable: true,
		Description: "A failure whose text matches this regular expression is a system error. It outranks `assertion-pattern`.",
		set:         func(o *Options, v string) error { return addPattern(&o.Patterns.System, v) },
	},
	{
		Name: "max-retry-rate", Default: none,
		Description: "Fail the run when more than this share of the tests was retried, as `0.2` or `20%`. Above " +
			"50% there is always a warning.",
		set: func(o *Options, v string) (err error) { o.MaxRetryRate, err = orNone(v, 1, fraction); return },
	},
	{
		Name: "max-skipped", Default: none,
		Description: "Fail the run when more tests than this were skipped, as `3` or `10%`. With shards, the merged run decides.",
		set:         func(o *Options, v string) (err error) { o.MaxSkipped, err = optional(v, skipLimit); return },
	},
	{
		Name: "timeout", Default: none,
		Description: "A limit on the whole run, such as `90s` or `1h 30m`. The reports are still written.",
		set:         func(o *Options, v string) (err error) { o.Timeout, err = orNone(v, 0, duration); return },
	},
	{
		Name: "model-calls", Default: off,
		Description: "`observe` watches the tests' calls to the model through a proxy on loopback, so that an outage which the " +
			"application hides is a system error, and counts tokens and cost. It keeps no text. `record` also keeps prompts and " +
			"answers, for the reports and for `replay`.",
		set: setModelCalls,
	},
	{
		Name: "model-endpoints", Repeatable: true,
		Description: "Another HTTPS host to watch, or the name of a variable that holds a base URL. The main providers' hosts " +
			"and variables are built in.",
		set: addEndpoints,
	},
	{
		Name: "prices", Repeatable: true, Implied: "built in",
		Description: "`MODEL=INPUT,OUTPUT` gives a model's price, in dollars for a million tokens. Cached input costs as input.",
		set:         addPrice,
	},
	{
		Name: "max-calls", Default: none,
		Description: "The most calls to the model in one run. Further ones are refused, and the run fails. It implies " +
			"`model-calls: observe`.",
		set: func(o *Options, v string) (err error) { o.Calls.MaxCalls, err = optional(v, atLeast(0)); return },
	},
	{
		Name: "max-cost", Default: none,
		Description: "The most dollars to spend in one run, such as `2.50`. It works like `max-calls`, but cannot count a call " +
			"whose tokens or price are unknown.",
		set: func(o *Options, v string) (err error) { o.Calls.MaxCost, err = optional(v, dollars); return },
	},
	{
		Name:        "replay",
		Description: "A `calls.har` to answer from, in place of the provider. No key is needed, and no history is written.",
		set:         func(o *Options, v string) error { o.Calls.Replay = v; return nil },
	},
	{
		Name: "junit-input", Repeatable: true,
		Description: "For any other framework: a glob, relative to the working directory, of the JUnit reports that " +
			"the command writes. The command then runs again for each retry.",
		set: func(o *Options, v string) error { o.JUnitInput = append(o.JUnitInput, v); return checkGlob(v) },
	},
	{
		Name: "junit-format", Default: string(junit.Annotated),
		Description: "`annotated` gives each testcase its file and line, and properties with its attempts and " +
			"reasons. `strict` leaves them out, and passes `junit-10.xsd`.",
		set: func(o *Options, v string) (err error) {
			o.JUnitFormat, err = oneOf(v, junit.Annotated, junit.Strict)
			return
		},
	},
	{
		Name: "output-dir", Default: "llm-e2e-results",
		Description: "The folder for `result.json`, `junit.xml` and `summary.md`, and for `calls.har`, relative to " +
			"the workspace. It gets a `.gitignore` too.",
		set: func(o *Options, v string) error { o.OutputDir = v; return nil },
	},
	{
		Name: "comment", Default: CommentAlways,
		Description: "When to create the pull request comment: `always`, `on-retry` (after a retry or a failure), " +
			"`on-failure` or `never`. Except with `never`, a comment that exists is brought up to date.",
		set: func(o *Options, v string) (err error) {
			o.Comment, err = switchOr(v, CommentAlways, CommentNever,
				CommentAlways, CommentOnRetry, CommentOnFailure, CommentNever)
			return
		},
	},
	{
		Name: "comment-key", Expression: "${{ toJSON(matrix) }}", Implied: "job and matrix leg",
		Description: "Names this job's comment and history. Give all shards of one suite the same name.",
		set:         func(o *Options, v string) error { o.CommentKey = v; return nil },
	},
	{
		Name: "pr-number", Implied: "from the event",
		Description: "The pull request to comment on.",
		set:         func(o *Options, v string) (err error) { o.PRNumber, err = pullRequestNumber(v); return },
	},
	{
		Name: "github-token", Expression: "${{ github.token }}", Implied: "`github.token`",
		Description: "The token for the comment; it needs `pull-requests: write`. The command line reads `GITHUB_TOKEN`.",
		set:         func(o *Options, v string) error { o.Token = v; return nil },
	},
	{
		Name: "shard",
		Description: "`I/N` runs part I, from 1, of a suite that is split over N jobs. With `junit-input` it only " +
			"labels the result, and the command must do the splitting.",
		set: func(o *Options, v string) (err error) { o.Shard, err = shard(v); return },
	},
	{
		Name: "results", Repeatable: true,
		Description: "A glob of `result.json` or JUnit files to merge and report on, instead of running. The " +
			"command for this is `llm-e2e report`.",
		set: func(o *Options, v string) error { o.Results = append(o.Results, v); return checkGlob(v) },
	},
	{
		Name: "min-legs",
		Description: "With `results`: how many legs to expect. A leg is a whole run of the suite, such as one for each " +
			"model. A job that died leaves no file, so without this a missing leg goes unnoticed.",
		set: func(o *Options, v string) (err error) { o.MinLegs, err = atLeast(1)(v); return },
	},
	{
		Name:        "history",
		Description: "A file that holds the history of the default branch.",
		set:         func(o *Options, v string) error { o.History = v; return nil },
	},
	{
		Name:        "history-branch",
		Description: "A branch of the repository that holds the history, in place of a file. Recording needs `contents: write`.",
		set:         func(o *Options, v string) error { o.HistoryBranch = strings.TrimPrefix(v, "refs/heads/"); return nil },
	},
	{
		Name: "record-history", Default: RecordAuto,
		Description: "When to add the run to the history: `auto` (on the default branch), `always` or `never`.",
		set: func(o *Options, v string) (err error) {
			o.RecordHistory, err = switchOr(v, RecordAlways, RecordNever, RecordAuto, RecordAlways, RecordNever)
			return
		},
	},
	{
		Name: "regression-gate", Default: string(gate.Warn),
		Description: "With a history: `warn` reports the tests that got worse. `fail` runs doubtful tests again, passes the " +
			"unlucky ones and fails those that got worse. `thorough` also runs every test at least " +
			"five times. `off` does nothing.",
		set: func(o *Options, v string) (err error) {
			o.Gate, err = switchOr(v, gate.Fail, gate.Off, gate.Off, gate.Warn, gate.Fail, gate.Thorough)
			return
		},
	},
	{
		Name: "accept", Repeatable: true,
		Description: "`REGEX=YYYY-MM-DD` accepts a change in the tests whose names match. The gate " +
			"forgets their history up to and " +
			"including that day, in UTC.",
		set: addAccepted,
	},
}

func addPattern(patterns *[]*regexp.Regexp, value string) error {
	pattern, err := compile(value)
	*patterns = append(*patterns, pattern)
	return err
}

func setMaxAttempts(o *Options, value string) (err error) {
	if strings.EqualFold(value, "auto") {
		o.Policy.Adaptive, o.Policy.MaxAttempts = true, retry.DefaultAttempts
	} else if o.Policy.MaxAttempts, err = attemptCount(value); err != nil {
		return fmt.Errorf("%w, or auto", err)
	}
	return nil
}
