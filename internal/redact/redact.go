// Package redact removes secrets from text. GitHub masks its log, but not the
// files that we write or the comment that we post.
package redact

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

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
	// Examples and service containers use these as passwords.
	stockPassword = regexp.MustCompile(`(?i)^(?:password|secret|example|changeme|testing|postgres)$`)
)

// A Redactor knows a set of secrets. The zero value knows the key shapes alone.
type Redactor struct {
	secrets *index
	hints   hints
}

var noSecrets = sync.OnceValue(func() Redactor { return New(nil) })

// New collects the values of environ's variables with names like KEY, TOKEN,
// SECRET or PASSWORD, passwords in its URLs, and the given tokens.
func New(environ []string, tokens ...string) Redactor {
	values := slices.Clone(tokens)
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		if secretName.MatchString(name) && !harmlessName.MatchString(name) {
			values = append(values, value)
		}
		values = append(values, urlPasswords(value)...)
	}
	var secrets []string
	for _, value := range values {
		secrets = append(secrets, spellings(strings.TrimSpace(value))...)
	}
	slices.Sort(secrets)
	secrets = slices.Compact(secrets)
	return Redactor{newIndex(secrets), newHints(secrets)}
}

// urlPasswords returns each password in value's URLs, both with its user and alone. A test database often has a word
// such as "postgres" for a password, and that is masked only with its user, or it would vanish from the tests' names.
func urlPasswords(value string) (secrets []string) {
	for _, match := range urlPassword.FindAllStringSubmatch(value, -1) {
		secrets = append(secrets, match[0][len("://"):])
		password := match[1]
		inRestOfURL := strings.Contains(strings.ReplaceAll(value, ":"+password+"@", ""), password)
		if !inRestOfURL && !stockPassword.MatchString(password) {
			decoded, _ := url.PathUnescape(password)
			secrets = append(secrets, password, decoded)
		}
	}
	return secrets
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

// String masks every secret in s. Frameworks shorten values before we see
// them, so it also masks the start or end of a secret beside an ellipsis.
func (r Redactor) String(s string) string {
	if len(s) < shortestSecret {
		return s
	}
	if r.secrets == nil {
		r = noSecrets()
	}
	// No encoder escapes the characters of a key shape, so those are looked for only once.
	found := slices.Concat(r.plain(s), r.escapedLines(s), shapedLikeKeys(s))
	if len(found) == 0 {
		return s
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })
	var masked strings.Builder
	done := 0
	for _, secret := range found {
		// Secrets that overlap share a mask.
		if secret.start >= done {
			masked.WriteString(s[done:secret.start])
			masked.WriteString(Mask)
		}
		done = max(done, secret.end)
	}
	masked.WriteString(s[done:])
	return masked.String()
}

// plain returns the places of the secrets that s holds as they are.
func (r Redactor) plain(s string) []span {
	return slices.Concat(r.secrets.whole(s), r.secrets.fragments(s), basicCredentials(s))
}

// escapedLines returns the places of escaped secrets. Unescaping is slow, so it is kept to the lines that may have one.
func (r Redactor) escapedLines(s string) (found []span) {
	if !strings.ContainsAny(s, `\%&`) || !r.hints.in(s) {
		return nil
	}
	offset := 0
	for line := range strings.Lines(s) {
		if r.hints.in(line) {
			for _, secret := range r.escaped(line, deepestEscaping) {
				found = append(found, span{offset + secret.start, offset + secret.end})
			}
		}
		offset += len(line)
	}
	return found
}

// escaped returns the places of secrets under one to depth layers of escaping.
func (r Redactor) escaped(s string, depth int) (found []span) {
	if depth == 0 {
		return nil
	}
	for _, e := range escapings {
		if plain, changed := e.undo(s, &r.secrets.alphabet); changed {
			if inner := append(r.plain(plain), r.escaped(plain, depth-1)...); len(inner) > 0 {
				e.locate(inner, s, &r.secrets.alphabet)
				found = append(found, inner...)
			}
		}
	}
	return found
}

// Texts masks every secret in the texts below pointer, as [result.EachText] finds them.
func (r Redactor) Texts(pointer any) {
	result.EachText(pointer, func(s string, _ result.Form) string { return r.String(s) })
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
