// Package charset reads text files however an editor or a shell has saved them.
package charset

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding/unicode"
)

// ToUTF8 converts UTF-16, and drops a byte order mark. Known reports whether the
// first bytes showed the encoding; if not, data is returned as it is.
//
// UTF-16 without a mark is recognised if it opens with two ASCII characters, as JSON and XML do.
func ToUTF8(data []byte) (utf8 []byte, known bool, err error) {
	start := [4]byte{1, 1, 1, 1}
	copy(start[:], data)
	var order unicode.Endianness
	switch {
	case start[0]|start[1] == 0, start[2]|start[3] == 0:
		return nil, false, errors.New("it is binary or UTF-32; save it as UTF-8")
	case start[0] == 0xFF && start[1] == 0xFE, start[1]|start[3] == 0:
		order = unicode.LittleEndian
	case start[0] == 0xFE && start[1] == 0xFF, start[0]|start[2] == 0:
		order = unicode.BigEndian
	default:
		utf8, known = bytes.CutPrefix(data, []byte("\ufeff"))
		return utf8, known, nil
	}
	utf8, err = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
	return utf8, true, err
}
