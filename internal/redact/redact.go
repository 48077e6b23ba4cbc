// Package redact removes secrets from text. GitHub masks its log, but not the
// files that we write or the comment that we post.
package redact

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/org/llm-e2e-action/internal/result"
	"github.com/org/llm-e2e-action/internal/text"
	"github.com/org/llm-e2e-action/internal/text/lazy"
)

// Mask stands in for a secret, as it does in GitHub's log.
const Mask = "***"

// Shorter values and fragments occur in ordinary text by chance.
const shortestSecret = 6

var (
	secretName = regexp.MustCompile(`(?i)(?:^|[_-])(?:(?:api|access|secret|private)?keys?|pat|pass|auth)(?:$|[_\d-])|token(?:$|[_\d-])|secret|passw(?:or)?d|passphrase|credential`)
	// These name where a secret is kept or how it is used, not the secret.
	harmlessName = regexp.MustCompile(`(?i)[_-](?:path|file|dir|sock|url|name|limit|type|mode|method)$|^INPUT_COMMENT-KEY$`)
	// Local model servers want a key but ignore it, so suites set words like these.
	placeholder = regexp.MustCompile(`(?i)^(?:ollama|unused|not[-_ ]?(?:needed|required|used)|placeholder|lm-studio|enabled|disabled|default|\d{1,7})$`)
	urlPassword = regexp.MustCompile(`://[^/\s:@]*:([^/\s@]+)@`)
)

// keyShapes are the providers' key formats. Searching for the literal prefix
// first keeps the scan quick on hundreds of megabytes of output.
var keyShapes = []*regexp.Regexp{
	regexp.MustCompile(`sk-(?:[A-Za-z0-9]{20,}|(?:proj|ant|or|svcacct|admin|lf)-[\w-]{16,})[\w-]*`),
	regexp.MustCompile(`AIza[\w-]{30,}`),
	regexp.MustCompile(`gh[pousr]_[A-Za-z0-9]{20,}[\w.-]*`),
	regexp.MustCompile(`github_pat_\w{20,}`),
	regexp.MustCompile(`hf_[A-Za-z0-9]{30,}`),
	regexp.MustCompile(`gsk_[A-Za-z0-9]{30,}`),
	regexp.MustCompile(`xai-[A-Za-z0-9]{30,}`),
	regexp.MustCompile(`pplx-[A-Za-z0-9]{30,}`),
	regexp.MustCompile(`nvapi-[\w-]{30,}`),
	regexp.MustCompile(`r8_[A-Za-z0-9]{30,}`),
	regexp.MustCompile(`AKIA[A-Z0-9]{16}`),
	regexp.MustCompile(`ASIA[A-Z0-9]{16}`),
	regexp.MustCompile(`eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}`),
}

// A Redactor knows a set of secrets. The zero value knows the key shapes alone.
type Redactor struct {
	// secrets are sorted longest first, so that none is left half masked by another.
	secrets []string
}

// New collects the values of environ's variables with names like KEY, TOKEN,
// SECRET or PASSWORD, passwords in its URLs, and the given tokens.
func New(environ []string, tokens ...string) Redactor {
	values := slices.Clone(tokens)
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		if secretName.MatchString(name) && !harmlessName.MatchString(name) {
			values = append(values, value)
		}
		if match := urlPassword.FindStringSubmatch(value); match != nil {
			values = append(values, match[0][len("://"):])
		}
	}
	var secrets []string
	for _, value := range values {
		secrets = append(secrets, spellings(strings.TrimSpace(value))...)
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return Redactor{slices.Compact(secrets)}
}

// Assignments returns what a shell command gives to variables and flags, in the form
// that [New] takes. A workflow may paste a secret into the command, which the reports show.
func Assignments(command string) (environ []string) {
	assignment := regexp.MustCompile(`(?:([\w-]+)=|\B(--?[\w-]*(?:key|token|secret|password)) +)(?:"([^"]*)"|'([^']*)'|([^\s;&|)'"-][^\s;&|)'"]*))`)
	for _, match := range assignment.FindAllStringSubmatch(command, -1) {
		if value := match[3] + match[4] + match[5]; !strings.HasPrefix(value, "$") {
			environ = append(environ, match[1]+match[2]+"="+value)
		}
		if quoted := match[3] + match[4]; quoted != "" {
			environ = append(environ, Assignments(quoted)...)
		}
	}
	return environ
}

// spellings lists the forms in which a test is likely to print value.
func spellings(value string) []string {
	if len(value) < shortestSecret || placeholder.MatchString(value) {
		return nil
	}
	quoted := strconv.Quote(value)
	forms := []string{value, quoted[1 : len(quoted)-1], url.QueryEscape(value), base64.RawStdEncoding.EncodeToString([]byte(value))}
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= shortestSecret {
			forms = append(forms, line)
		}
	}
	return forms
}

// String masks every secret in s. Frameworks shorten values before we see
// them, so it also masks the start or end of a secret beside an ellipsis.
func (r Redactor) String(s string) string {
	for _, secret := range r.secrets {
		s = strings.ReplaceAll(s, secret, Mask)
	}
	for _, ellipsis := range []string{text.Ellipsis, "..."} {
		if len(r.secrets) > 0 && strings.Contains(s, ellipsis) {
			s = r.maskFragments(s, ellipsis)
		}
	}
	for _, shape := range keyShapes {
		if prefix, _ := shape.LiteralPrefix(); strings.Contains(s, prefix) {
			s = shape.ReplaceAllString(s, Mask)
		}
	}
	return s
}

// Texts masks every secret in the texts below pointer, as [result.EachText] finds them.
func (r Redactor) Texts(pointer any) {
	result.EachText(pointer, func(s string, _ result.Form) string { return r.String(s) })
}

func (r Redactor) maskFragments(s, ellipsis string) string {
	parts := strings.Split(s, ellipsis)
	for _, secret := range r.secrets {
		for i := 1; i < len(parts); i++ {
			for n := min(len(secret), len(parts[i-1])); n >= shortestSecret; n-- {
				if before, found := strings.CutSuffix(parts[i-1], secret[:n]); found {
					parts[i-1] = before + Mask
					break
				}
			}
			for n := min(len(secret), len(parts[i])); n >= shortestSecret; n-- {
				if after, found := strings.CutPrefix(parts[i], secret[len(secret)-n:]); found {
					parts[i] = Mask + after
					break
				}
			}
		}
	}
	return strings.Join(parts, ellipsis)
}

var cutWord = lazy.Compile(`[^\s"…]*…[^\s"…]*`)

// Excerpt masks a text that quotes whole, and may have cut a secret in it too short to be known by itself.
func (r Redactor) Excerpt(excerpt, whole string) string {
	if excerpt = r.String(excerpt); !strings.Contains(excerpt, text.Ellipsis) {
		return excerpt
	}
	masked := r.String(whole)
	if masked == whole {
		return excerpt
	}
	return cutWord().ReplaceAllStringFunc(excerpt, func(cut string) string {
		parts := strings.Split(cut, text.Ellipsis)
		for i, part := range parts {
			if strings.Contains(whole, part) && !strings.Contains(masked, part) {
				parts[i] = Mask
			}
		}
		return strings.Join(parts, text.Ellipsis)
	})
}
