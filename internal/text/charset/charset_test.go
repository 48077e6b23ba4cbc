package charset

import (
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const sample = `{"name": "Café 日本 🙂"}`

func TestEveryWayToSaveATextReadsAlike(t *testing.T) {
	for name, as := range map[string]encoding.Encoding{
		"UTF-8":             unicode.UTF8,
		"UTF-8, mark":       unicode.UTF8BOM,
		"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":          unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16LE, no mark": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE, no mark": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		saved, _ := as.NewEncoder().Bytes([]byte(sample))
		if got, known, err := ToUTF8(saved); string(got) != sample || known != (name != "UTF-8") || err != nil {
			t.Errorf("%s: got %q, known %t, error %v", name, got, known, err)
		}
	}
}

func TestUTF32IsRefused(t *testing.T) {
	for _, as := range utf32.All {
		saved, _ := as.NewEncoder().Bytes([]byte(sample))
		if got, _, err := ToUTF8(saved); err == nil {
			t.Errorf("%v was read as %q", as, got)
		}
	}
}

func TestOtherBytesAreLeftAlone(t *testing.T) {
	for _, data := range []string{"", "a", "4\n", "a\x00bc", "caf\xe9"} {
		if got, known, err := ToUTF8([]byte(data)); string(got) != data || known || err != nil {
			t.Errorf("%q: got %q, known %t, error %v", data, got, known, err)
		}
	}
}
