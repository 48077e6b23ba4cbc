package proxy

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// connect answers a CONNECT request.
func (p *Proxy) connect(w http.ResponseWriter, r *http.Request, route Route) {
	address := route.Host
	host, _, _ := net.SplitHostPort(address)
	route.Host = strings.TrimSuffix(address, ":443")
	p.mu.Lock()
	decrypt := p.Watches(host) && !p.undecrypted[route]
	p.mu.Unlock()
	var server net.Conn
	if !decrypt {
		var err error
		if server, err = p.dial(r.Context(), address); err != nil {
			// The client must see a failed connection, as it would without us, and not a status.
			panic(http.ErrAbortHandler)
		}
		defer server.Close()
	}
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_, _ = io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n")
	client := routedConn{conn, io.MultiReader(io.LimitReader(buffered, int64(buffered.Reader.Buffered())), conn), route}
	if decrypt {
		p.decrypt(client, strings.ToLower(host))
	} else {
		tunnel(client, server)
	}
}

func (p *Proxy) decrypt(client routedConn, host string) {
	greeted := false
	conn := tls.Server(client, &tls.Config{
		NextProtos: []string{"h2", "http/1.1"},
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			greeted = true
			return p.authority.certificateFor(host)
		},
	})
	err := conn.Handshake()
	if err == nil {
		p.decrypted.add(conn)
		return
	}
	// An alert is a client's refusal. One that only hangs up may have been cancelled, so it stays watched.
	var alert *net.OpError
	if errors.As(err, &alert) && (alert.Op == "remote error" || alert.Op == "local error") {
		p.mu.Lock()
		p.undecrypted[client.route] = !p.config.AlwaysDecrypt
		p.mu.Unlock()
	}
	if greeted {
		p.config.Distrusted(client.route)
	}
	_ = conn.Close()
}

func tunnel(client routedConn, server net.Conn) {
	defer client.Close()
	go func() {
		_, _ = io.Copy(server, client.reader)
		if half, ok := server.(interface{ CloseWrite() error }); !ok || half.CloseWrite() != nil {
			_ = server.Close()
		}
	}()
	_, _ = io.Copy(client.Conn, server)
}

// dial connects to address, through the job's own proxy if that applies to it.
func (p *Proxy) dial(ctx context.Context, address string) (net.Conn, error) {
	upstream, err := p.config.Upstream(&http.Request{URL: &url.URL{Scheme: "https", Host: address}})
	switch {
	case err != nil:
		return nil, err
	case upstream == nil:
		return dialer.DialContext(ctx, "tcp", address)
	}
	dial, defaultPort := dialer.DialContext, "80"
	if upstream.Scheme == "https" {
		config := &tls.Config{RootCAs: p.transport().TLSClientConfig.RootCAs}
		dial, defaultPort = (&tls.Dialer{NetDialer: dialer, Config: config}).DialContext, "443"
	}
	conn, err := dial(ctx, "tcp", net.JoinHostPort(upstream.Hostname(), cmp.Or(upstream.Port(), defaultPort)))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user := upstream.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization",
			"Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	reader := bufio.NewReader(conn)
	var response *http.Response
	if err = request.Write(conn); err == nil {
		response, err = http.ReadResponse(reader, request)
	}
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("the job's proxy answered %s", response.Status)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return routedConn{Conn: conn, reader: reader}, nil
}
