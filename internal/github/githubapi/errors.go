package githubapi

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/google/go-github/v60/github"
)

// Status returns the HTTP status and message of an error response from GitHub, or 0 and "" for any other error.
func Status(err error) (code int, message string) {
	resp, message := refusal(err)
	if resp == nil {
		return 0, ""
	}
	return resp.StatusCode, message
}

// RateLimited reports whether err is a primary or a secondary rate limit. Either may come as a 403 or a 429.
func RateLimited(err error) bool {
	resp, message := refusal(err)
	if resp == nil {
		return false
	}
	if resp.StatusCode != http.StatusForbidden {
		return resp.StatusCode == http.StatusTooManyRequests
	}
	var secondary *github.AbuseRateLimitError
	return errors.As(err, &secondary) ||
		resp.Header.Get("Retry-After") != "" ||
		resp.Header.Get("X-Ratelimit-Remaining") == "0" ||
		strings.Contains(strings.ToLower(message), "rate limit")
}

// Transient reports whether err is worth a retry: a rate limit, a server error, a timeout or a broken connection.
func Transient(err error) bool {
	if code, _ := Status(err); code != 0 {
		return RateLimited(err) || code == http.StatusRequestTimeout ||
			(code >= http.StatusInternalServerError && code != http.StatusNotImplemented)
	}
	var untrusted *tls.CertificateVerificationError
	if errors.Is(err, context.Canceled) || errors.As(err, &untrusted) {
		return false
	}
	var network net.Error
	return errors.As(err, &network) || errors.Is(err, io.ErrUnexpectedEOF)
}

func timedOut(err error) bool {
	var network net.Error
	return errors.As(err, &network) && network.Timeout()
}

// refusal unpacks the three types in which go-github reports an HTTP error.
func refusal(err error) (*http.Response, string) {
	var (
		plain     *github.ErrorResponse
		primary   *github.RateLimitError
		secondary *github.AbuseRateLimitError
	)
	switch {
	case errors.As(err, &plain):
		return plain.Response, plain.Message
	case errors.As(err, &primary):
		return primary.Response, primary.Message
	case errors.As(err, &secondary):
		return secondary.Response, secondary.Message
	}
	return nil, ""
}
