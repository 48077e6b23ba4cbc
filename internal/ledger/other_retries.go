package ledger

import (
	"regexp"
	"slices"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
)

// OtherRetries describes a framework's or a plugin's own retries, which a runner has turned off.
type OtherRetries struct {
	// Setting is what the user wrote, such as "--reruns".
	Setting string `json:"setting"`
	// Only and Except are the setting's filters: regular expressions for an error's class and message.
	Only   []string `json:"only,omitempty"`
	Except []string `json:"except,omitempty"`
}

// typicalErrors are what a filter is tried on, to learn which kinds it lets through. They shape advice, never a verdict.
var typicalErrors = map[result.Kind][]string{
	result.Assertion: {"AssertionError: assert", "AssertionError: expected"},
	result.Format:    {"JSONDecodeError", "ValidationError", "OutputParserException", "SyntaxError"},
	result.Connection: {
		"APIConnectionError: Connection error.", "ConnectError", "ConnectionResetError", "ConnectionRefusedError",
		"RemoteProtocolError", "ECONNRESET", "ECONNREFUSED", "fetch failed", "socket hang up", "network error",
	},
	result.Timeout:   {"APITimeoutError: Request timed out.", "ReadTimeout", "ConnectTimeout", "ETIMEDOUT"},
	result.RateLimit: {"RateLimitError: 429 Too Many Requests", "ResourceExhausted", "rate limit"},
	result.Server: {
		"InternalServerError: 500", "502 Bad Gateway", "ServiceUnavailableError: 503", "504", "OverloadedError: 529",
		"APIError", "APIStatusError", "HTTPStatusError", "HTTPError",
	},
}

// TurnedOff warns that other retries are off, and names the retry-on that would keep their effect.
func (s *Session) TurnedOff(other OtherRetries) {
	on, retried := s.ledger.config.Policy.On, other.kinds()
	var advised []string
	adds := false
	for _, kind := range result.RetryableKinds {
		if slices.Contains(on, kind) || slices.Contains(retried, kind) {
			advised, adds = append(advised, string(kind)), adds || !slices.Contains(on, kind)
		}
	}
	message := other.Setting + " was turned off, so that it does not multiply max-attempts."
	if adds {
		message += " To keep retrying the errors that it retried, set retry-on: " + strings.Join(advised, ",") + "."
	}
	if slices.Contains(on, result.Assertion) && !slices.Contains(retried, result.Assertion) {
		message += " Its filter left out failed assertions, which are retried as long as retry-on lists assertion."
	}
	s.Warn(message)
}

// kinds returns the kinds of failure that the setting would have retried.
func (o OtherRetries) kinds() []result.Kind {
	only, except := kindsMatching(o.Only), kindsMatching(o.Except)
	return slices.DeleteFunc(slices.Clone(result.RetryableKinds), func(kind result.Kind) bool {
		// Ruling out one unknown error leaves all the others in.
		return len(o.Only) > 0 && !only[kind] || except[kind] && kind != result.Unknown
	})
}

// kindsMatching counts a pattern that fits no typical error, or that Go cannot compile, as kind unknown.
func kindsMatching(patterns []string) map[result.Kind]bool {
	kinds := map[result.Kind]bool{}
	for _, pattern := range patterns {
		filter, err := regexp.Compile("(?i)" + pattern)
		known := false
		for kind, texts := range typicalErrors {
			if err == nil && slices.ContainsFunc(texts, filter.MatchString) {
				kinds[kind], known = true, true
			}
		}
		kinds[result.Unknown] = kinds[result.Unknown] || !known
	}
	return kinds
}
