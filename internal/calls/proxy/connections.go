package proxy

import (
	"io"
	"net"
	"sync"
)

// A routedConn is a client's connection that leads to one host.
type routedConn struct {
	net.Conn
	// reader has what the HTTP server had read ahead, and then the rest.
	reader io.Reader
	route  Route
}

func (c routedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

type routedListener struct {
	net.Listener
	route Route
}

func (l routedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return routedConn{conn, conn, l.route}, err
}

// A connectionQueue is a listener for connections that are open already.
type connectionQueue struct {
	address net.Addr
	waiting chan net.Conn
	closed  chan struct{}
	once    sync.Once
}

func newConnectionQueue(address net.Addr) *connectionQueue {
	return &connectionQueue{address: address, waiting: make(chan net.Conn), closed: make(chan struct{})}
}

func (q *connectionQueue) add(conn net.Conn) {
	select {
	case q.waiting <- conn:
	case <-q.closed:
		_ = conn.Close()
	}
}

func (q *connectionQueue) Accept() (net.Conn, error) {
	select {
	case conn := <-q.waiting:
		return conn, nil
	case <-q.closed:
		return nil, net.ErrClosed
	}
}

func (q *connectionQueue) Close() error {
	q.once.Do(func() { close(q.closed) })
	return nil
}

func (q *connectionQueue) Addr() net.Addr { return q.address }
