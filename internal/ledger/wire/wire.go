// Package wire connects runners to the ledger. A runner lives inside the user's command, in another process and often
// in another language, so they talk over a loopback socket: one line of JSON out, one line back.
//
// The protocol is private. Both ends always come from the same binary.
package wire

import (
	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
)

// AddressVariable holds "TOKEN@127.0.0.1:PORT" for the user's command. A runner removes it before the tests start, so
// that a test which starts a test framework itself is left alone.
const AddressVariable = "LLM_E2E_ADDRESS"

// A request names its operation in Op. The first is "open", for a new session of Runner, or "join", for a worker
// process of the session with that number. Each of the rest is the method of that name on [ledger.Session].
//
// While model calls are watched there are two more, which need no session: "identify" and "follow" are those methods of
// [calls.Watcher]. After "follow" the roles turn: the server sends an empty line, and gets the running attempts back.
type request struct {
	Op      string `json:"op"`
	Token   string `json:"token,omitempty"`
	Runner  string `json:"runner,omitempty"`
	Session int    `json:"session,omitempty"`
	// The arguments of "record". Its Test and Rounds serve other operations too.
	ledger.AttemptReport
	Tests []result.TestID `json:"tests,omitempty"`
	// Together lists indexes into Tests, for "select".
	Together [][]int             `json:"together,omitempty"`
	Other    ledger.OtherRetries `json:"other,omitzero"`
	Problem  result.Problem      `json:"problem,omitzero"`
	Warning  string              `json:"warning,omitempty"`
	Exit     int                 `json:"exit,omitempty"`
	// Caller is given with "open", "join", "identify" and "follow", and Environment with "identify".
	Caller      string   `json:"caller,omitempty"`
	Environment []string `json:"environment,omitempty"`
}

type reply struct {
	Error    string   `json:"error,omitempty"`
	Session  int      `json:"session,omitempty"`
	Settings Settings `json:"settings,omitzero"`
	ledger.Reply
	Others  []int             `json:"others,omitempty"`
	Changes map[string]string `json:"changes,omitempty"`
	Passed  bool              `json:"passed,omitempty"`
}

// Settings are the options that runners act on themselves.
type Settings struct {
	RetryUnit retry.Unit `json:"retry_unit"`
	// Sharded tells a runner to ask which tests are its own.
	Sharded bool `json:"sharded"`
	// WatchesCalls tells a runner to say which attempt each call to the model belongs to.
	WatchesCalls bool `json:"watches_calls"`
	// FirstShard does the work that belongs to no test.
	FirstShard bool `json:"first_shard"`
}
