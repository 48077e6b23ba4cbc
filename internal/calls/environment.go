package calls

import (
	"bytes"
	"cmp"
	"crypto/x509"
	_ "embed" // the hook for fetch
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/calls/proxy"
	"github.com/org/llm-e2e-action/internal/sys/process"
)

// CallerVariable names the caller that a process belongs to. It is set only while calls are watched.
const CallerVariable = "LLM_E2E_CALLER"

var proxyVariables = []string{"HTTPS_PROXY", "https_proxy"}

// Variables names those that lead a process with env to the proxy, or none if its calls are not watched. The base URLs
// are not among them: a task that is not given one must not see it.
func Variables(env process.Env) []string {
	if env.Get(CallerVariable) == "" {
		return nil
	}
	own := []string{CallerVariable, "NODE_USE_ENV_PROXY", "LLM_E2E_FETCH_HOOK", "LLM_E2E_MODEL_HOSTS"}
	return slices.Concat(own, proxyVariables, bundleVariables)
}

//go:embed hook/fetch.cjs
var fetchHook []byte

func (w *Watcher) commandEnv(env process.Env) (process.Env, error) {
	for _, variable := range w.env {
		// A replay has added to the job's environment.
		if name, value, _ := strings.Cut(variable, "="); w.replayed[name] {
			env = env.With(name, value)
		}
	}
	if slices.Contains(w.settings.Variables, ollamaVariable) && env.Get(ollamaVariable) == "" {
		env = env.With(ollamaVariable, "127.0.0.1")
	}
	for _, name := range proxyVariables {
		env = env.With(name, w.proxy.URL(rootCaller))
	}
	changes, err := w.changesFor(rootCaller, env)
	if err != nil {
		return nil, err
	}
	if env, err = w.withTrust(env.WithAll(changes)); err != nil {
		return nil, err
	}
	// With a proxy for plain HTTP, the switch would also send Node's other requests there.
	if env.Get("HTTP_PROXY")+env.Get("http_proxy") == "" {
		env = env.With("NODE_USE_ENV_PROXY", "1")
	}
	hook := filepath.Join(w.dir, "fetch.cjs")
	env = env.With("LLM_E2E_FETCH_HOOK", hook).With("LLM_E2E_MODEL_HOSTS", strings.Join(w.hosts(), ","))
	return env.Prepend("NODE_OPTIONS", process.NodeRequire(hook), " "), os.WriteFile(hook, fetchHook, 0o644)
}

// changesFor returns the variables that make the calls of a process with env those of caller.
//
// A base URL variable that is unset is never set. That would overrule a .env file, and SDKs send other requests to a
// base URL than to their own host.
func (w *Watcher) changesFor(caller string, env process.Env) (map[string]string, error) {
	changes := map[string]string{CallerVariable: caller}
	for _, name := range proxyVariables {
		if w.proxy.IsURL(env.Get(name)) {
			changes[name] = w.proxy.URL(caller)
		}
	}
	baseURLs := map[string]string{}
	for _, name := range w.variables() {
		address := baseURL(name, env.Get(name))
		if address == nil {
			continue
		}
		route, rewritten := w.proxy.RouteOf(address.Host)
		if !rewritten {
			route = proxy.Route{Scheme: address.Scheme, Host: address.Host}
			baseURLs[name] = w.redactor.String(address.Scheme + "://" + address.Host + address.Path)
		}
		// A replay must forward nothing, not even to a host that only the command names.
		unseen := address.Scheme == "http" || isLoopback(address.Hostname()) ||
			w.replay != nil && !w.proxy.Watches(address.Hostname())
		if !unseen && !slices.Contains(w.settings.Variables, name) {
			continue
		}
		route.Caller = caller
		port, err := w.proxy.Port(route)
		if err != nil {
			return nil, err
		}
		address.Scheme, address.Host = "http", port
		changes[name] = address.String()
	}
	w.learnFrom(env, baseURLs)
	return changes, nil
}

var (
	keyName = regexp.MustCompile(`(?i)KEY|TOKEN|SECRET`)
	// A test may keep a key for the very purpose of being refused.
	badKeyName = regexp.MustCompile(`(?i)INVALID|WRONG|BAD_|EXPIRED|REVOKED`)
	// providerKeyName is a variable that an SDK refuses to start without.
	providerKeyName = regexp.MustCompile(`^\w+_(?:API_KEY|AUTH_TOKEN)$|^AWS_(?:ACCESS_KEY_ID|SECRET_ACCESS_KEY|BEARER_TOKEN_BEDROCK)$`)
	urlName         = regexp.MustCompile(`(?i)^\w*(?:URL|URI|BASE|HOST|ENDPOINT)$`)
)

func (w *Watcher) learnFrom(env process.Env, baseURLs map[string]string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.Copy(w.setting.BaseURLs, baseURLs)
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		if value = strings.TrimSpace(value); value == "" || !keyName.MatchString(name) || badKeyName.MatchString(name) {
			continue
		}
		if w.ownKeys[value] = true; providerKeyName.MatchString(name) && !slices.Contains(w.setting.Keys, name) {
			w.setting.Keys = append(w.setting.Keys, name)
		}
	}
}

// prepareReplay watches what the recorded run called, and sets the keys and base URLs that it had and this job lacks.
func (w *Watcher) prepareReplay() {
	w.replayed = map[string]bool{}
	supply := func(name, value string) {
		if w.env.Get(name) == "" {
			w.env, w.replayed[name] = w.env.With(name, value), true
		}
	}
	w.settings.Hosts = slices.Concat(w.settings.Hosts, w.replay.Hosts)
	for _, name := range w.replay.Setting.Keys {
		if providerKeyName.MatchString(name) {
			supply(name, "placeholder")
		}
	}
	for name, value := range w.replay.Setting.BaseURLs {
		known := slices.Contains(w.variables(), name)
		if (known || urlName.MatchString(name)) && baseURL(name, value) != nil {
			if supply(name, value); !known {
				w.settings.Variables = append(w.settings.Variables, name)
			}
		}
	}
}

// systemBundles are the places where systems keep their trusted authorities in one file.
var systemBundles = []string{
	"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem",
}

// withTrust has the command's clients trust the run's authority too. Most of these variables replace a client's own
// list, so each gets a file that joins our certificate to what the client would have trusted.
func (w *Watcher) withTrust(env process.Env) (process.Env, error) {
	system := firstReadable(append([]string{env.Get("SSL_CERT_FILE")}, systemBundles...)...)
	for _, name := range bundleVariables {
		trusted := firstReadable(env.Get(name))
		switch {
		case trusted != nil, name == "NODE_EXTRA_CA_CERTS":
		case name == "REQUESTS_CA_BUNDLE" && env.Get("CURL_CA_BUNDLE") != "":
			trusted = firstReadable(w.env.Get("CURL_CA_BUNDLE"))
		case system != nil && (name == "SSL_CERT_FILE" || name == "REQUESTS_CA_BUNDLE"):
			trusted = system
		default:
			continue
		}
		file := filepath.Join(w.dir, strings.ToLower(name)+".pem")
		if err := os.WriteFile(file, bytes.Join([][]byte{trusted, w.proxy.CA()}, []byte("\n")), 0o644); err != nil {
			return nil, err
		}
		env = env.With(name, file)
	}
	return env, nil
}

var bundleVariables = []string{"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "AWS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"}

func firstReadable(paths ...string) []byte {
	for _, path := range paths {
		if data, err := os.ReadFile(path); err == nil {
			return data
		}
	}
	return nil
}

// roots are the authorities that any of the job's clients would have trusted.
func (w *Watcher) roots() *x509.CertPool {
	pool, _ := x509.SystemCertPool()
	pool = cmp.Or(pool, x509.NewCertPool())
	read := map[string]bool{}
	for _, name := range bundleVariables {
		if path := w.env.Get(name); !read[path] {
			read[path] = true
			pool.AppendCertsFromPEM(firstReadable(path))
		}
	}
	return pool
}
