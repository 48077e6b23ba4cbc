package junit

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/org/llm-e2e-action/internal/sys/limit"
	"github.com/org/llm-e2e-action/internal/text"
)

// XML forbids the escape character, yet many tools write their colour codes.
// Its picture stands in for it while the file is parsed.
const escapeStandIn = "\u241b"

// A node is an element that matters to a report. Any other is read through, so that no wrapper can hide a testcase.
type node struct {
	name     string
	attrs    []xml.Attr
	content  []byte
	children []*node
	// decoded is content as text. Up to a hundred attempts may share it.
	decoded string
}

var (
	containers  = []string{"testsuites", "testsuite", "testcase", "property"}
	textHolders = []string{
		"failure", "error", "skipped", "flakyFailure", "flakyError", "rerunFailure", "rerunError", "system-out", "system-err",
	}
)

func (n *node) attr(name string) string {
	for _, attr := range n.attrs {
		if attr.Name.Local == name {
			return strings.ReplaceAll(attr.Value, escapeStandIn, "\x1b")
		}
	}
	return ""
}

func (n *node) text() string {
	if n.content != nil {
		n.decoded, n.content = strings.ReplaceAll(string(n.content), escapeStandIn, "\x1b"), nil
	}
	return n.decoded
}

// all returns the children that have one of the names.
func (n *node) all(names ...string) []*node {
	var found []*node
	for _, child := range n.children {
		if slices.Contains(names, child.name) {
			found = append(found, child)
		}
	}
	return found
}

func (n *node) property(name string) string {
	for _, property := range n.all("property") {
		if property.attr("name") == name {
			return property.attr("value")
		}
	}
	return ""
}

// parse returns a node whose children are the file's root elements. Entities
// that the file declares are never expanded: using one is a syntax error.
func parse(r io.Reader) (*node, error) {
	decoder, err := newDecoder(r)
	if err != nil {
		return nil, err
	}
	document := &node{}
	open := []*node{document}
	for elements, attributes := 0, 0; ; {
		token, err := decoder.Token()
		if err != nil {
			return document, explain(err, document, len(open) > 1)
		}
		parent := open[len(open)-1]
		line, _ := decoder.InputPos()
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			switch elements, attributes = elements+1, attributes+len(token.Attr); {
			case parent == document && name != "testsuites" && name != "testsuite":
				return nil, fmt.Errorf("line %d: not a JUnit report: the root element is <%.60s>, "+
					"not <testsuites> or <testsuite>", line, name)
			case len(open) > maxDepth:
				return nil, fmt.Errorf("line %d: elements are nested deeper than the limit of %d", line, maxDepth)
			case elements > maxElements:
				return nil, fmt.Errorf("line %d: the report has more elements than the limit of %d; split it", line, maxElements)
			case attributes > maxAttributes:
				return nil, fmt.Errorf("line %d: the report has more attributes than the limit of %d; split it",
					line, maxAttributes)
			case slices.Contains(containers, name), slices.Contains(textHolders, name):
				child := &node{name: name, attrs: token.Attr}
				parent.children = append(parent.children, child)
				parent = child
			}
			open = append(open, parent)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if slices.Contains(textHolders, parent.name) {
				parent.content = append(parent.content, token...)
			} else if stray := bytes.TrimLeft(token, " \t\r\n\ufeff\x1a"); parent == document && len(stray) > 0 {
				return nil, fmt.Errorf("line %d: not a JUnit report: there is text outside any XML element",
					line-bytes.Count(stray, []byte("\n")))
			}
		}
	}
}

// explain turns the error that ended parsing into advice, or into nil at a proper end.
func explain(err error, document *node, unclosed bool) error {
	var syntax *xml.SyntaxError
	switch {
	case errors.Is(err, io.EOF) && len(document.children) == 0:
		return errors.New("not a JUnit report: it is empty or has no XML element")
	case errors.Is(err, io.EOF) && !unclosed:
		return nil
	case !errors.As(err, &syntax):
		return err
	case strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return fmt.Errorf("line %d: the report is truncated: it ends in the middle of an element", syntax.Line)
	case syntax.Msg == "invalid UTF-8":
		return fmt.Errorf("line %d: invalid UTF-8; save the report as UTF-8, or name its encoding in the XML declaration",
			syntax.Line)
	}
	return fmt.Errorf("line %d: malformed XML: %.200s", syntax.Line, syntax.Msg)
}

func newDecoder(r io.Reader) (*xml.Decoder, error) {
	data, err := maxSize.Read(r)
	if errors.Is(err, limit.ErrTooLarge) {
		return nil, fmt.Errorf("%w; split it, or leave the tests' output out of it", err)
	} else if err != nil {
		return nil, err
	}
	// XML opens with an ASCII character, so a zero byte beside it shows UTF-16 even without a byte order mark.
	switch zero := bytes.IndexByte(data[:min(len(data), 2)], 0); {
	case bytes.Contains(data[:min(len(data), 4)], []byte{0, 0}):
		return nil, errors.New("it is binary or UTF-32; save it as UTF-8")
	case zero >= 0:
		data = append([]byte([]string{"\xfe\xff", "\xff\xfe"}[zero]), data...)
	}
	saved := data
	if data, err = text.Decode(saved); err != nil {
		return nil, err
	}
	if err := checkTags(data); err != nil {
		return nil, err
	}
	converted := !bytes.Equal(data, saved)
	for _, escape := range []string{"\x1b", "&#27;", "&#x1b;", "&#x1B;"} {
		if bytes.Contains(data, []byte(escape)) {
			data = bytes.ReplaceAll(data, []byte(escape), []byte(escapeStandIn))
		}
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		// A file that was saved again keeps its old declaration, and its bytes know better.
		if converted || strings.HasPrefix(strings.ToLower(label), "utf") {
			return input, nil
		}
		converted = true
		encoding, err := htmlindex.Get(label)
		if err != nil {
			return nil, errors.New("unknown encoding; save the report as UTF-8")
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	return decoder, nil
}
