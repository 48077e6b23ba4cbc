package limit

import "fmt"

// JSON limits what a document decodes to. Its size alone does not: the three bytes of "{}," become a whole struct.
type JSON struct {
	// Objects and Entries limit the objects, and the entries of all lists, in the whole document.
	Objects, Entries int
	// Width limits the entries of any one list or object.
	Width int
}

// deepest is far below what encoding/json allows, and far above any of our formats.
const deepest = 100

// Check counts without decoding. It leaves faults of syntax to the decoder.
func (limit JSON) Check(data []byte) error {
	type container struct {
		list  bool
		width int
	}
	var open []container
	objects, entries := 0, 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = closingQuote(data, i)
		case '{':
			open, objects = append(open, container{width: 1}), objects+1
		case '[':
			open, entries = append(open, container{list: true, width: 1}), entries+1
		case '}', ']':
			open = open[:max(len(open)-1, 0)]
		case ',':
			if len(open) == 0 {
				continue
			}
			inner := &open[len(open)-1]
			if inner.width++; inner.width > limit.Width {
				return fmt.Errorf("one of its lists or objects has more entries than the limit of %d", limit.Width)
			}
			if inner.list {
				entries++
			}
		default:
			continue
		}
		switch {
		case len(open) > deepest:
			return fmt.Errorf("it is nested deeper than the limit of %d", deepest)
		case objects > limit.Objects:
			return fmt.Errorf("it has more objects than the limit of %d", limit.Objects)
		case entries > limit.Entries:
			return fmt.Errorf("its lists have more entries than the limit of %d", limit.Entries)
		}
	}
	return nil
}

func closingQuote(data []byte, opening int) int {
	i := opening + 1
	for ; i < len(data) && data[i] != '"'; i++ {
		if data[i] == '\\' {
			i++
		}
	}
	return i
}
