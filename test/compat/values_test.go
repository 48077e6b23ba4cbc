package compat

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// values holds every value of a document by its path, such as "/tests/2/status".
type values map[string]any

// keptIn fails the test for each value that now lacks or has changed. now may have more.
func (released values) keptIn(t *testing.T, now values) {
	t.Helper()
	if len(released) == 0 {
		t.Fatal("the release has no values to compare")
	}
	for _, path := range slices.Sorted(maps.Keys(released)) {
		if value, ok := now[path]; !ok {
			t.Errorf("%s is gone", path)
		} else if value != released[path] {
			t.Errorf("%s was %#v and is now %#v", path, released[path], value)
		}
	}
}

// filter returns the values whose paths keep accepts.
func (released values) filter(keep func(path string) bool) values {
	kept := maps.Clone(released)
	maps.DeleteFunc(kept, func(path string, _ any) bool { return !keep(path) })
	return kept
}

func jsonValues(t *testing.T, data []byte) values {
	t.Helper()
	var document any
	must(t, json.Unmarshal(data, &document))
	found := values{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			found[path] = "an object"
			for key, field := range value {
				walk(path+"/"+key, field)
			}
		case []any:
			found[path] = "a list"
			for i, item := range value {
				walk(fmt.Sprint(path, "/", i), item)
			}
		default:
			found[path] = value
		}
	}
	walk("", document)
	return found
}

type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Text       string     `xml:",chardata"`
	Children   []element  `xml:",any"`
}

// xmlValues gives each attribute and each line of text. An element's path uses its name attribute, so that adding a
// property moves no other.
func xmlValues(t *testing.T, data []byte) values {
	t.Helper()
	var document element
	must(t, xml.Unmarshal(data, &document))
	found := values{}
	var walk func(parent string, e element)
	walk = func(parent string, e element) {
		path := parent + "/" + e.XMLName.Local
		if i := slices.IndexFunc(e.Attributes, func(a xml.Attr) bool { return a.Name.Local == "name" }); i >= 0 {
			path += "[" + e.Attributes[i].Value + "]"
		}
		for found[path] != nil {
			path += "+" // a later sibling of the same name
		}
		found[path] = "an element"
		for _, attribute := range e.Attributes {
			found[path+"/@"+attribute.Name.Local] = attribute.Value
		}
		for line := range strings.Lines(e.Text) {
			if line = strings.TrimSpace(line); line != "" {
				found[fmt.Sprintf("%s/%q", path, line)] = "a line"
			}
		}
		for _, child := range e.Children {
			// Which attempt has the failure element is a choice of layout. That element's text tells of them all.
			if !strings.HasPrefix(child.XMLName.Local, "rerun") {
				walk(path, child)
			}
		}
	}
	walk("", document)
	return found
}
