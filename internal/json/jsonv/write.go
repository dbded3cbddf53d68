package jsonv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Compact returns n's canonical form on one line: keys sorted, numbers as written, no HTML escaping.
// Unknown members and items are left out, Maybe members are kept, and an unknown root is null.
func (n *Node) Compact() []byte { return n.appendTo(nil, "") }

// Indented is [Node.Compact] with a two-space indent and one final newline.
func (n *Node) Indented() []byte { return append(n.appendTo(nil, "\n"), '\n') }

// String returns the compact form, cut to a length that suits a message.
func (n *Node) String() string {
	text := string(n.Compact())
	if short := fmt.Sprintf("%.80s", text); short != text {
		return short + "..."
	}
	return text
}

// margins is cut to the text that starts a line, which saves building it for each node.
var margins = "\n" + strings.Repeat(" ", 128)

// appendTo writes n. margin starts a line at n's own depth, and is "" for the compact form.
func (n *Node) appendTo(b []byte, margin string) []byte {
	switch {
	case !n.written() || n.Kind == Null:
		return append(b, "null"...)
	case n.Kind == String:
		return appendString(b, n.Text)
	case n.Kind != Array && n.Kind != Object:
		return append(b, n.Text...)
	}
	if len(b) > 4096 && cap(b)-len(b) < 1024 {
		b = slices.Grow(b, len(b)) // append alone grows a large buffer by a quarter, and copies it five times over
	}
	inner, colon := "", ":"
	if size := len(margin) + 2; size > len(margins) {
		inner, colon = margin+"  ", ": "
	} else if margin != "" {
		inner, colon = margins[:size], ": "
	}
	brackets := "[]"
	if n.Kind == Object {
		brackets = "{}"
	}
	b = append(b, brackets[0])
	start := len(b)
	for _, item := range n.Items {
		if item.written() {
			b = append(item.appendTo(append(b, inner...), inner), ',')
		}
	}
	for _, m := range n.Sorted() {
		if m.Value.written() {
			b = append(appendString(append(b, inner...), m.Key), colon...)
			b = append(m.Value.appendTo(b, inner), ',')
		}
	}
	if len(b) > start {
		b = append(b[:len(b)-1], margin...)
	}
	return append(b, brackets[1])
}

func appendString(b []byte, s string) []byte {
	b, _ = jsontext.AppendQuote(b, s) // its one error is invalid UTF-8, which becomes U+FFFD as in encoding/json
	return b
}

// MarshalJSON implements json.Marshaler with [Node.Compact].
func (n *Node) MarshalJSON() ([]byte, error) { return n.Compact(), nil }
