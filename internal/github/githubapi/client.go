// Package githubapi provides a client for GitHub's API, a bounded retry, and the event that started the workflow run.
package githubapi

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/google/go-github/v60/github"
)

// GitHub abandons a request after ten seconds, so one that takes this long will never be answered.
const requestTimeout = 15 * time.Second

const maxRedirects = 10

// NewClient returns a client for the API at apiURL, the value of GITHUB_API_URL. The token is sent only to that
// scheme, host and port. Each request has a timeout; wrap calls in [Retry] to survive transient errors.
func NewClient(apiURL, token string) (*github.Client, error) {
	return newClient(apiURL, token, http.DefaultTransport)
}

func newClient(apiURL, token string, network http.RoundTripper) (*github.Client, error) {
	apiURL = strings.TrimSpace(apiURL)
	if apiURL == "" {
		return nil, errors.New("GITHUB_API_URL is not set; set it to the address of GitHub's API, such as https://api.github.com")
	}
	base, err := url.Parse(strings.TrimRight(apiURL, "/") + "/")
	if err != nil || base.Host == "" || (base.Scheme != "https" && base.Scheme != "http") {
		return nil, fmt.Errorf("GITHUB_API_URL: %q is not an http or https address", apiURL)
	}
	token = strings.TrimSpace(token)
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New(`input "github-token": the value holds a space or another character that no token has; ` +
			`pass the token alone`)
	}
	client := github.NewClient(&http.Client{
		Transport:     &transport{base: base, token: token, network: network},
		CheckRedirect: checkRedirect,
		Timeout:       requestTimeout,
	})
	client.BaseURL, client.UploadURL = base, base
	client.UserAgent = "llm-e2e-action"
	return client, nil
}

// checkRedirect refuses a redirect that turns a write into a GET, whose success would hide that nothing was written.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	if next.Method != earlier[0].Method || len(earlier) >= maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// transport replaces go-github's WithAuthToken, which would also send the token to any host that a redirect names.
type transport struct {
	base    *url.URL
	token   string
	network http.RoundTripper
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if t.token != "" && req.URL.Scheme == t.base.Scheme && strings.EqualFold(req.URL.Host, t.base.Host) {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Bearer "+t.token)
	}
	resp, err := t.network.RoundTrip(req)
	if err == nil {
		foldResetIntoRetryAfter(resp)
	}
	return resp, err
}

// foldResetIntoRetryAfter replaces the X-Ratelimit-Reset header with Retry-After. If go-github sees a reset time, it
// refuses all calls until then, for up to an hour, even after a secondary limit that lasts a minute.
func foldResetIntoRetryAfter(resp *http.Response) {
	header := resp.Header
	reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64)
	header.Del("X-Ratelimit-Reset")
	refused := resp.StatusCode == http.StatusForbidden || resp.StatusCode == http.StatusTooManyRequests
	if err != nil || !refused || header.Get("X-Ratelimit-Remaining") != "0" || header.Get("Retry-After") != "" {
		return
	}
	// The extra second covers the rounding of both times.
	header.Set("Retry-After", strconv.FormatInt(max(reset-serverTime(header).Unix(), 0)+1, 10))
}

// serverTime prefers the server's clock, since a runner's may be off.
func serverTime(header http.Header) time.Time {
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		return date
	}
	return time.Now()
}
