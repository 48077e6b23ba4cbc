package redact

import (
	"encoding/binary"
	"strings"
	"sync"

	"github.com/org/llm-e2e-action/internal/text"
)

// A span is the bytes of a text from start up to end.
type span struct{ start, end int }

// A place is an offset in a secret.
type place struct {
	secret string
	offset int
}

// The search looks at one word of the text in every stride bytes, which is enough to meet the shortest secret.
const (
	wordBytes = 4
	stride    = shortestSecret - wordBytes + 1
)

// An index finds any number of secrets in one pass over a text.
type index struct {
	// openings holds the words at the first offsets of each secret, and likely has their hashes.
	openings map[string][]place
	likely   [1 << 16]bool
	// pieces holds every stretch of shortestSecret bytes. Only a text with an ellipsis needs it.
	pieces func() map[string][]place
	// alphabet has the bytes whose escapes are worth undoing.
	alphabet [256]bool
}

func newIndex(secrets []string) *index {
	x := &index{openings: map[string][]place{}}
	// These are part of a further escape, or belong to Basic credentials.
	for _, b := range []byte(strings.Join(secrets, "") + `\%&#; +/`) {
		x.alphabet[b] = true
	}
	for _, secret := range secrets {
		for offset := range stride {
			word := secret[offset : offset+wordBytes]
			x.openings[word], x.likely[hash(word)] = append(x.openings[word], place{secret, offset}), true
		}
	}
	x.pieces = sync.OnceValue(func() map[string][]place {
		pieces := map[string][]place{}
		for _, secret := range secrets {
			for offset := range len(secret) - shortestSecret + 1 {
				piece := secret[offset : offset+shortestSecret]
				pieces[piece] = append(pieces[piece], place{secret, offset})
			}
		}
		return pieces
	})
	return x
}

// hash is Knuth's multiplicative hash.
func hash(word string) uint16 {
	return uint16(binary.LittleEndian.Uint32([]byte(word)) * 2654435761 >> 16)
}

// whole finds the secrets in s.
func (x *index) whole(s string) (found []span) {
	for i := 0; i+wordBytes <= len(s); i += stride {
		word := s[i : i+wordBytes]
		if !x.likely[hash(word)] {
			continue
		}
		for _, p := range x.openings[word] {
			if start := i - p.offset; start >= 0 && strings.HasPrefix(s[start:], p.secret) {
				found = append(found, span{start, start + len(p.secret)})
			}
		}
	}
	return found
}

// fragments finds the start of a secret before an ellipsis, and the end of one after it.
func (x *index) fragments(s string) (found []span) {
	for _, ellipsis := range []string{text.Ellipsis, "..."} {
		for end := 0; ; {
			skipped := strings.Index(s[end:], ellipsis)
			if skipped < 0 {
				break
			}
			start := end + skipped
			end = len(s) - len(strings.TrimLeft(s[start+len(ellipsis):], "."))
			for _, p := range x.pieces()[s[max(start-shortestSecret, 0):start]] {
				if head := p.secret[:p.offset+shortestSecret]; strings.HasSuffix(s[:start], head) {
					found = append(found, span{start - len(head), start})
				}
			}
			for _, p := range x.pieces()[s[end:min(end+shortestSecret, len(s))]] {
				if tail := p.secret[p.offset:]; strings.HasPrefix(s[end:], tail) {
					found = append(found, span{end, end + len(tail)})
				}
			}
		}
	}
	return found
}
