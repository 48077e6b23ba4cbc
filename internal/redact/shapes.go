package redact

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"strings"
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

func shapedLikeKeys(s string) (found []span) {
	for _, shape := range keyShapes {
		if prefix, _ := shape.LiteralPrefix(); strings.Contains(s, prefix) {
			for _, match := range shape.FindAllStringIndex(s, -1) {
				found = append(found, span{match[0], match[1]})
			}
		}
	}
	return found
}

// The scheme's first letter comes in either case, and leaving it out gives the search a literal prefix.
const basicHint = "asic"

var (
	basicScheme    = regexp.MustCompile(basicHint + `[ +]([\w+/-]{12,})`)
	standardBase64 = strings.NewReplacer("-", "+", "_", "/")
)

// basicCredentials finds the "user:password" of HTTP's Basic scheme, whether or not the password is a known secret.
func basicCredentials(s string) (found []span) {
	if !strings.Contains(s, basicHint) {
		return nil
	}
	for _, match := range basicScheme.FindAllStringSubmatchIndex(s, -1) {
		// A header that was cut short still decodes up to the cut.
		plain, _ := base64.RawStdEncoding.DecodeString(standardBase64.Replace(s[match[2]:match[3]]))
		// An ordinary word after "basic" decodes to bytes that are no text.
		user, _, paired := bytes.Cut(plain, []byte(":"))
		if paired && !bytes.ContainsFunc(user, func(r rune) bool { return r > '~' }) &&
			!bytes.ContainsFunc(plain, func(r rune) bool { return r < ' ' }) {
			found = append(found, span{match[2], match[3]})
		}
	}
	return found
}
