// Package proxy brings the tests' requests to a model's provider before a handler of ours, on loopback. It knows
// nothing of models or tests.
//
// There are three ways in. A client that follows HTTPS_PROXY is decrypted for the watched hosts, and tunnelled
// untouched for all others. A base URL can be rewritten to a port of its own. And Node's fetch, where it knows no
// proxy, is redirected by a hook. Each way tells which caller the request came from.
package proxy

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// A Route says who sent a request, and to which scheme and host.
type Route struct {
	Caller       string
	Scheme, Host string
}

// Config is what a [Proxy] needs.
type Config struct {
	// Hosts are the names to decrypt, in lower case. "*.example.com" stands for all names below example.com.
	Hosts []string
	// Serve handles each request to a watched host or a rewritten base URL.
	Serve func(http.ResponseWriter, *http.Request, Route)
	// Distrusted is told of a client that broke off its handshake with us.
	Distrusted func(Route)
	// Such a client is tunnelled from then on, unless AlwaysDecrypt is set.
	AlwaysDecrypt bool
	// Upstream picks the job's own proxy for a request, as [http.Transport.Proxy] does.
	Upstream func(*http.Request) (*url.URL, error)
	// Roots are the authorities that a provider's certificate is checked against. It is called at most once.
	Roots func() *x509.CertPool
}

// A Proxy is safe for concurrent use.
type Proxy struct {
	config    Config
	authority *authority
	password  string
	address   string
	// front takes CONNECT requests, and watched the requests that arrive over decrypted connections and ports.
	front, watched *http.Server
	decrypted      *connectionQueue
	transport      func() *http.Transport

	mu    sync.Mutex
	ports map[Route]string
	// undecrypted holds the routes whose clients refused our certificate.
	undecrypted map[Route]bool
}

// Start listens on loopback until Close.
func Start(config Config) (*Proxy, error) {
	authority, err := newAuthority(config.Hosts)
	if err != nil {
		return nil, fmt.Errorf("make a certificate authority for the run: %w", err)
	}
	listener, err := listen()
	if err != nil {
		return nil, err
	}
	p := &Proxy{
		config: config, authority: authority, password: rand.Text(), address: listener.Addr().String(),
		decrypted: newConnectionQueue(listener.Addr()), ports: map[Route]string{}, undecrypted: map[Route]bool{},
	}
	p.transport = sync.OnceValue(p.newTransport)
	p.front = &http.Server{Handler: http.HandlerFunc(p.serveFront), ErrorLog: silent}
	p.watched = &http.Server{Handler: http.HandlerFunc(p.serveWatched), ErrorLog: silent, ConnContext: withRoute}
	go func() { _ = p.front.Serve(listener) }()
	go func() { _ = p.watched.Serve(p.decrypted) }()
	return p, nil
}

// What goes wrong with a call is reported with that call, and not in the log.
var silent = log.New(io.Discard, "", 0)

func listen() (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen on loopback for model calls: %w", err)
	}
	return listener, nil
}

// Close ends all calls that are still under way.
func (p *Proxy) Close() { _, _ = p.front.Close(), p.watched.Close() }

// URL is the value of HTTPS_PROXY for a caller. The password keeps other users of the machine out.
func (p *Proxy) URL(caller string) string {
	return (&url.URL{Scheme: "http", User: url.UserPassword(caller, p.password), Host: p.address}).String()
}

// IsURL reports whether value is what [Proxy.URL] gives for some caller.
func (p *Proxy) IsURL(value string) bool {
	return strings.HasSuffix(value, ":"+p.password+"@"+p.address)
}

// Watches reports whether connections to host are decrypted.
func (p *Proxy) Watches(host string) bool {
	host = strings.ToLower(host)
	return slices.ContainsFunc(p.config.Hosts, func(watched string) bool {
		domain, isWildcard := strings.CutPrefix(watched, "*")
		return host == watched || isWildcard && strings.HasSuffix(host, domain)
	})
}

// Port returns the address of a plain HTTP port that leads to route, and nowhere else.
func (p *Proxy) Port(route Route) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ports[route] == "" {
		listener, err := listen()
		if err != nil {
			return "", err
		}
		p.ports[route] = listener.Addr().String()
		go func() { _ = p.watched.Serve(routedListener{listener, route}) }()
	}
	return p.ports[route], nil
}

// RouteOf is the inverse of [Proxy.Port].
func (p *Proxy) RouteOf(address string) (Route, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for route, port := range p.ports {
		if port == address {
			return route, true
		}
	}
	return Route{}, false
}

// A request that the hook for fetch has redirected names its real origin, and carries the proxy's credentials, in these.
const (
	originHeader        = "Llm-E2e-Origin"
	authorizationHeader = "Llm-E2e-Authorization"
)

func (p *Proxy) serveFront(w http.ResponseWriter, r *http.Request) {
	credentials := cmp.Or(r.Header.Get("Proxy-Authorization"), r.Header.Get(authorizationHeader))
	caller, password, _ := (&http.Request{Header: http.Header{"Authorization": {credentials}}}).BasicAuth()
	origin, err := url.Parse(r.Header.Get(originHeader))
	switch {
	case subtle.ConstantTimeCompare([]byte(password), []byte(p.password)) != 1:
		w.Header().Set("Proxy-Authenticate", `Basic realm="llm-e2e"`)
		http.Error(w, "llm-e2e: this proxy needs the password in HTTPS_PROXY", http.StatusProxyAuthRequired)
	case r.Method == http.MethodConnect:
		p.connect(w, r, Route{caller, "https", r.Host})
	case err == nil && origin.Scheme == "https" && p.Watches(origin.Hostname()):
		r.Header.Del(originHeader)
		r.Header.Del(authorizationHeader)
		p.config.Serve(w, r, Route{caller, origin.Scheme, origin.Host})
	case r.URL.Scheme == "https" && p.Watches(r.URL.Hostname()):
		// axios sends its proxy the whole URL in the clear, in place of CONNECT.
		p.config.Serve(w, r, Route{caller, r.URL.Scheme, r.URL.Host})
	case r.URL.IsAbs():
		p.Forward(w, r, Route{caller, r.URL.Scheme, r.URL.Host}, p.Transport())
	default:
		http.Error(w, "llm-e2e: this is a proxy, and the request names no host", http.StatusBadRequest)
	}
}

type routeKey struct{}

func withRoute(ctx context.Context, conn net.Conn) context.Context {
	if encrypted, ok := conn.(interface{ NetConn() net.Conn }); ok {
		conn = encrypted.NetConn()
	}
	return context.WithValue(ctx, routeKey{}, conn.(routedConn).route)
}

func (p *Proxy) serveWatched(w http.ResponseWriter, r *http.Request) {
	p.config.Serve(w, r, r.Context().Value(routeKey{}).(Route))
}
