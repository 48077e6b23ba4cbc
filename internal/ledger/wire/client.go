package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"

	"github.com/org/llm-e2e-action/internal/ledger"
	"github.com/org/llm-e2e-action/internal/result"
)

// A Client is a [ledger.Launch] in another process, safe for concurrent use.
// Once contact is lost it grants nothing, and Close returns the error.
type Client struct {
	Settings Settings

	mu       sync.Mutex
	conn     net.Conn
	requests *json.Encoder
	replies  *json.Decoder
	err      error
}

// Open starts a launch of runner at address, the value of [AddressVariable].
func Open(address, runner string) (*Client, error) {
	token, host, _ := strings.Cut(address, "@")
	conn, err := net.Dial("tcp", host)
	if err != nil {
		return nil, fmt.Errorf("reach llm-e2e run: %w", err)
	}
	client := &Client{conn: conn, requests: json.NewEncoder(conn), replies: json.NewDecoder(conn)}
	client.Settings = client.call(request{Op: opOpen, Token: token, Runner: runner}).Settings
	return client, client.err
}

func (c *Client) call(req request) reply {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		return reply{}
	}
	var answer reply
	err := c.requests.Encode(req)
	if err == nil {
		err = c.replies.Decode(&answer)
	}
	if err == nil && answer.Error != "" {
		err = errors.New(answer.Error)
	}
	if err != nil {
		c.err = fmt.Errorf("lost contact with llm-e2e run: %w", err)
		return reply{}
	}
	return answer
}

// Select is [ledger.Launch.Select].
func (c *Client) Select(tests []result.TestID) []int {
	return c.call(request{Op: opSelect, Tests: tests}).Others
}

// Expect is [ledger.Launch.Expect].
func (c *Client) Expect(tests []result.TestID) { c.call(request{Op: opExpect, Tests: tests}) }

// File is [ledger.Launch.File].
func (c *Client) File(filing ledger.Filing) ledger.Grant {
	return c.call(request{Op: opFile, Filing: filing}).Grant
}

// Missed is [ledger.Launch.Missed].
func (c *Client) Missed(id result.TestID, launches int) ledger.Grant {
	return c.call(request{Op: opMissed, Filing: ledger.Filing{Test: id, Launches: launches}}).Grant
}

// Pardon is [ledger.Launch.Pardon].
func (c *Client) Pardon(id result.TestID) {
	c.call(request{Op: opPardon, Filing: ledger.Filing{Test: id}})
}

// Problem is [ledger.Launch.Problem].
func (c *Client) Problem(problem result.Problem) { c.call(request{Op: opProblem, Problem: problem}) }

// Warn is [ledger.Launch.Warn].
func (c *Client) Warn(message string) { c.call(request{Op: opWarn, Warning: message}) }

// Close is [ledger.Launch.Close]. It also ends the connection.
func (c *Client) Close(exit int) (passed bool, err error) {
	defer c.conn.Close()
	passed = c.call(request{Op: opClose, Exit: exit}).Passed
	return passed, c.err
}
