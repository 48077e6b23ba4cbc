package provider

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

// ServeHosted serves h as a hosted provider would, over TLS and with HTTP/2, under made-up names such as
// api.provider.test. A client reaches those names, on any port, through the proxy at proxyURL, and must trust caPEM.
// The proxy refuses every other host, so nothing leaves loopback. Both servers stop when the test ends.
func ServeHosted(t testing.TB, h http.Handler, hosts ...string) (proxyURL string, caPEM []byte) {
	t.Helper()
	if len(hosts) == 0 {
		t.Fatal("ServeHosted needs a host name, such as api.provider.test")
	}
	certificate, caPEM, err := issue(hosts)
	if err != nil {
		t.Fatalf("making a certificate for %q: %v", hosts, err)
	}
	origin := httptest.NewUnstartedServer(h)
	origin.EnableHTTP2 = true
	origin.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: []string{"h2", "http/1.1"}}
	// Tests break handshakes on purpose, and the client's error says more than this log would.
	origin.Config.ErrorLog = log.New(io.Discard, "", 0)
	origin.StartTLS()
	t.Cleanup(origin.Close)

	// This is not the test's context, which ends before the cleanups that may still use a tunnel.
	ctx, closeTunnels := context.WithCancel(context.Background())
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, _, _ := net.SplitHostPort(r.Host)
		served := slices.ContainsFunc(hosts, func(host string) bool { return strings.EqualFold(host, name) })
		if r.Method != http.MethodConnect || !served {
			http.Error(w, "this proxy only tunnels to "+strings.Join(hosts, ", "), http.StatusForbidden)
			return
		}
		tunnel(ctx, w, origin.Listener.Addr().String())
	}))
	t.Cleanup(proxy.Close)
	t.Cleanup(closeTunnels)
	return proxy.URL, caPEM
}

// tunnel joins the client of a CONNECT request to an address, until either side closes or ctx ends.
func tunnel(ctx context.Context, w http.ResponseWriter, address string) {
	server, err := net.Dial("tcp", address)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer client.Close()
	defer context.AfterFunc(ctx, func() { client.Close() })()

	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(server, buffered.Reader)
		server.Close()
	}()
	_, _ = io.Copy(client, server)
}
