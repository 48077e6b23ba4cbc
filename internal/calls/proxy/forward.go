package proxy

import (
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httputil"
	"time"
)

var dialer = &net.Dialer{Timeout: 30 * time.Second}

// Transport reaches the real provider, through the job's own proxy, and checks its certificate.
func (p *Proxy) Transport() http.RoundTripper { return p.transport() }

func (p *Proxy) newTransport() *http.Transport {
	return &http.Transport{
		Proxy: p.config.Upstream, DialContext: dialer.DialContext, TLSClientConfig: &tls.Config{RootCAs: p.config.Roots()},
		ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 64,
		// uvicorn, Node and llama.cpp close an idle connection after five seconds. To send a request just then would
		// look like their fault.
		IdleConnTimeout: 4 * time.Second,
		// The client's own Accept-Encoding holds, and it gets the bytes that the provider sent.
		DisableCompression: true,
	}
}

// Forward sends r on to route through transport, and passes each piece of the reply back as it comes. If transport
// fails, the client's connection is broken: a status of our own would turn its connection error into a server error.
func (p *Proxy) Forward(w http.ResponseWriter, r *http.Request, route Route, transport http.RoundTripper) {
	forwarder := httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) {
			out := request.Out
			out.URL.Scheme, out.URL.Host, out.Host, out.URL.RawQuery = route.Scheme, route.Host, route.Host, r.URL.RawQuery
			for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
				if values := r.Header[name]; values != nil {
					out.Header[name] = values
				}
			}
		},
		Transport: transport, FlushInterval: -1, ErrorLog: silent,
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	forwarder.ServeHTTP(w, r)
}
