// Package calls watches a run's calls to the model. It ties each call to the attempt that made it, says whether the
// provider failed, and keeps the run within its limits. docs/model-calls.md gives the rules and their reasons.
package calls

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http/httpproxy"

	"github.com/org/llm-e2e-action/internal/calls/prices"
	"github.com/org/llm-e2e-action/internal/calls/proxy"
	"github.com/org/llm-e2e-action/internal/calls/recording"
	"github.com/org/llm-e2e-action/internal/redact"
	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/retry"
	"github.com/org/llm-e2e-action/internal/sys/process"
)

// Settings are the user's inputs.
type Settings struct {
	// Mode is empty if calls are not watched.
	Mode result.ModelCalls
	// Hosts and Variables are watched besides the built-in ones.
	Hosts, Variables []string
	Prices           prices.Table
	// MaxCalls and MaxCost are nil without a limit.
	MaxCalls *int
	MaxCost  *float64
	// Replay is the path of a calls.har.
	Replay string
}

// A Watcher sees the calls of one run. It is safe for concurrent use.
type Watcher struct {
	settings  Settings
	redactor  redact.Redactor
	redactors sync.Map
	// env is the job's environment, and dir a folder for temporary files.
	env   process.Env
	dir   string
	proxy *proxy.Proxy
	// At most one of these is set.
	recorder *recording.Writer
	replay   *recording.Recording
	// replayed names the variables that a replay has added to env.
	replayed map[string]bool
	// serving counts the calls under way.
	serving sync.WaitGroup
	// writing has a slot for each call that waits to be added to the recording.
	writing chan struct{}

	mu        sync.Mutex
	closed    bool
	callers   map[string]*caller
	exchanges []*exchange
	// ownKeys are the job's own credentials. setting is what a replay will need of the environment.
	ownKeys map[string]bool
	setting recording.Setting
	// forwarded, refused and spent are the run's use of its limits, and keptBytes the text that it holds.
	forwarded, refused, keptBytes int
	spent                         float64
	warnings                      []string
	problems                      []result.Problem
}

// New prepares a watcher for a job with this environment. It fails if the settings cannot be acted on.
func New(settings Settings, env process.Env, redactor redact.Redactor) (*Watcher, error) {
	w := &Watcher{
		settings: settings, env: env, redactor: redactor, ownKeys: map[string]bool{}, writing: make(chan struct{}, 16),
		callers: map[string]*caller{rootCaller: newCaller(nil)}, setting: recording.Setting{BaseURLs: map[string]string{}},
	}
	if strings.HasPrefix(w.jobProxy().HTTPSProxy, "socks") {
		return nil, errors.New("model-calls cannot pass calls on to the SOCKS proxy in HTTPS_PROXY; use an HTTP " +
			"proxy, or turn model-calls off")
	}
	if settings.Mode == result.Replay {
		var err error
		if w.replay, err = recording.Read(settings.Replay); err != nil {
			return nil, fmt.Errorf("replay: %s: %w", settings.Replay, err)
		}
		w.prepareReplay()
	}
	return w, nil
}

// Start starts the proxy, and returns env with all that leads the command's calls to it. dir is for temporary files,
// and must last until [Watcher.Finish].
func (w *Watcher) Start(env process.Env, dir string) (_ process.Env, err error) {
	w.dir = dir
	if w.settings.Mode == result.Record {
		if w.recorder, err = recording.NewWriter(dir); err != nil {
			return nil, err
		}
	}
	upstream := w.jobProxy().ProxyFunc()
	w.proxy, err = proxy.Start(proxy.Config{
		Hosts: w.hosts(), Serve: w.serve, Distrusted: w.warnOfDistrust, Roots: w.roots,
		Upstream: func(r *http.Request) (*url.URL, error) { return upstream(r.URL) }, AlwaysDecrypt: w.replay != nil,
	})
	if err != nil {
		return nil, err
	}
	return w.commandEnv(env)
}

func (w *Watcher) jobProxy() *httpproxy.Config {
	get := func(name string) string { return cmp.Or(w.env.Get(name), w.env.Get(strings.ToLower(name))) }
	return &httpproxy.Config{HTTPProxy: get("HTTP_PROXY"), HTTPSProxy: get("HTTPS_PROXY"), NoProxy: get("NO_PROXY")}
}

// Finish stops the proxy, and adds to run the calls that were not one attempt's own, and what the calls say of the run.
func (w *Watcher) Finish(run *result.Run) {
	w.mu.Lock()
	w.closed = true
	w.mu.Unlock()
	if w.proxy == nil {
		return
	}
	w.proxy.Close()
	w.serving.Wait()
	if w.recorder != nil {
		w.warn(w.recorder.Warning())
	}
	run.ModelCalls = w.settings.Mode
	run.Calls = w.unclaimed()
	w.review(run)
}

// Recording returns a function that writes calls.har after [Watcher.Finish], or nil if the run keeps none.
func (w *Watcher) Recording(tests []result.Test) func(io.Writer) error {
	if w.recorder == nil {
		return nil
	}
	recorded := []retry.Recorded{}
	for _, test := range tests {
		if slices.ContainsFunc(test.Attempts, func(a result.Attempt) bool { return len(a.Calls) > 0 }) {
			recorded = append(recorded, retry.Record(test))
		}
	}
	return func(out io.Writer) error { return w.recorder.Finish(out, w.setting, recorded) }
}

// Recorded returns what became of a test in the run that is being replayed, if one is. w may be nil.
func (w *Watcher) Recorded(test result.TestID) retry.Recorded {
	if w == nil || w.replay == nil {
		return retry.Recorded{}
	}
	return w.replay.Tests[test]
}

// Of one sort of trouble, a reader needs only the first few cases.
const mostNotices = 20

func (w *Watcher) warn(message string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if message = w.line(message); message != "" && len(w.warnings) < mostNotices && !slices.Contains(w.warnings, message) {
		w.warnings = append(w.warnings, message)
	}
}

func (w *Watcher) problem(kind result.Kind, message string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	problem := result.Problem{Kind: kind, Message: w.line(message)}
	if len(w.problems) < mostNotices && !slices.Contains(w.problems, problem) {
		w.problems = append(w.problems, problem)
	}
}

func (w *Watcher) line(message string) string {
	return result.UsualLimits.Cut(w.redactor.String(message), result.Line)
}

func (w *Watcher) warnOfDistrust(route proxy.Route) {
	w.warn(fmt.Sprintf("A client of %s did not accept the certificate that model-calls gave it, so its first call failed and "+
		"later ones may be unseen. Have it trust the file in SSL_CERT_FILE, or take its base URL from a variable that "+
		"model-endpoints names. To leave the host unwatched, add it to NO_PROXY.", route.Host))
}
