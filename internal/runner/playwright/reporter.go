package playwright

import (
	"bufio"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/org/llm-e2e-action/internal/classify"
	"github.com/org/llm-e2e-action/internal/result"
)

const (
	// maxLine leaves room for the plan of a very large suite.
	maxLine = 64 << 20
	// flushLimit bounds the wait for a Playwright whose main process is blocked, perhaps on the very call that waits.
	flushLimit = 2 * time.Second
)

// An event is one line from hook/reporter.cjs, which waits for a line in reply.
type event struct {
	Op    string `json:"op"`
	Token string `json:"token"`
	Plan  plan   `json:"plan"`
	// ID is Playwright's own, for "begin" and "end".
	ID    string                   `json:"id"`
	Ended ended                    `json:"ended"`
	Error classify.PlaywrightError `json:"error"`
	// Status is that of the whole start, for "done". Failures says whether Playwright counts any test as failed.
	Status   string `json:"status"`
	Failures bool   `json:"failures"`
}

// A plan is what one start of Playwright is about to run.
type plan struct {
	Projects     []project `json:"projects"`
	Tests        []planned `json:"tests"`
	Config       string    `json:"config"`
	Sharded      bool      `json:"sharded"`
	MaxFailures  int       `json:"max_failures"`
	FailsOnFlaky bool      `json:"fails_on_flaky"`
}

type project struct {
	Name         string   `json:"name"`
	Dependencies []string `json:"dependencies"`
	Teardown     string   `json:"teardown"`
	Output       string   `json:"output"`
}

type planned struct {
	// Key is Playwright's id for the test, and Group that of the first test in its serial group.
	Key   string `json:"id"`
	Group string `json:"group"`
	// Unit is alike in tests that are selected only together: a serial group, and the copies that repeat-each makes,
	// which older versions cannot select apart.
	Unit    string   `json:"unit"`
	Project string   `json:"project"`
	Titles  []string `json:"titles"`
	Repeat  int      `json:"repeat"`
	// Line is where File declares the test or its serial group, or 0.
	File           string `json:"file"`
	Line           int    `json:"line"`
	Retries        int    `json:"retries"`
	ProjectRetries int    `json:"project_retries"`
}

// ended is how one attempt ended.
type ended struct {
	classify.PlaywrightFailure
	Seconds    float64 `json:"seconds"`
	Printed    string  `json:"printed"`
	SkipReason string  `json:"skip_reason"`
	// These come from the JavaScript client.
	Observed result.Observed `json:"observed"`
	Attempts int             `json:"attempts"`
}

// A listener takes the events of one start of Playwright, on a loopback port.
type listener struct {
	net.Listener
	// token keeps other users of the machine from sending results.
	token string

	// handling guards handle, which says whether the event's test is to run again at once. It is nil after Close.
	handling sync.Mutex
	handle   func(event) (again bool)

	flushing sync.Mutex
	flushes  net.Conn
	echoes   *bufio.Reader
	flushed  int
}

func listen(handle func(event) (again bool)) (*listener, error) {
	port, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen on loopback for its results: %w", err)
	}
	l := &listener{Listener: port, token: rand.Text(), handle: handle}
	go func() {
		for conn, err := port.Accept(); err == nil; conn, err = port.Accept() {
			go l.serve(conn)
		}
	}()
	return l, nil
}

func (l *listener) address() string { return l.token + "@" + l.Addr().String() }

// serve hangs up on a line that it cannot read. The start then lacks its "done", which is a problem.
func (l *listener) serve(conn net.Conn) {
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, maxLine)
	for first := true; lines.Scan(); first = false {
		var e event
		if json.Unmarshal(lines.Bytes(), &e) != nil ||
			first && subtle.ConstantTimeCompare([]byte(e.Token), []byte(l.token)) != 1 {
			break
		}
		if e.Op == "flushes" {
			l.flushing.Lock()
			l.flushes, l.echoes = conn, bufio.NewReader(conn)
			l.flushing.Unlock()
			return
		}
		l.handling.Lock()
		again := l.handle != nil && l.handle(e)
		l.handling.Unlock()
		fmt.Fprintf(conn, "{\"again\": %t}\n", again)
	}
	_ = conn.Close()
}

// flush waits until the events that workers have sent are handled. A worker does not wait for the reporter, so a test's
// call to the model could otherwise arrive before the news that the test has begun.
func (l *listener) flush() {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	if l.flushes == nil {
		return
	}
	l.flushed++
	mark := strconv.Itoa(l.flushed) + "\n"
	_ = l.flushes.SetDeadline(time.Now().Add(flushLimit))
	_, err := l.flushes.Write([]byte(mark))
	for echo := ""; err == nil && echo != mark; {
		echo, err = l.echoes.ReadString('\n')
	}
}

// Close returns once no event is being handled, and none will be.
func (l *listener) Close() error {
	l.flushing.Lock()
	if l.flushes != nil {
		_ = l.flushes.Close()
	}
	l.flushing.Unlock()
	l.handling.Lock()
	defer l.handling.Unlock()
	l.handle = nil
	return l.Listener.Close()
}
