package jsonv

import (
	"slices"
	"strconv"
	"strings"
)

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1")
	unescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// Pointer returns the JSON pointer that is made of the given keys and indexes.
func Pointer(tokens ...string) string {
	var b strings.Builder
	for _, token := range tokens {
		b.WriteByte('/')
		b.WriteString(escaper.Replace(token))
	}
	return b.String()
}

// Tokens returns the keys and indexes of a JSON pointer.
func Tokens(pointer string) []string {
	tokens := strings.Split(pointer, "/")[1:]
	for i, token := range tokens {
		if strings.Contains(token, "~") {
			tokens[i] = unescaper.Replace(token)
		}
	}
	return tokens
}

// At follows keys and indexes down from n, and returns nil where they lead nowhere.
func (n *Node) At(tokens ...string) *Node {
	for _, token := range tokens {
		if !n.Is(Array) {
			n = n.Get(token)
		} else if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(n.Items) && strconv.Itoa(i) == token {
			n = n.Items[i]
		} else {
			return nil
		}
	}
	return n
}

// Locator says where the nodes of a tree are. It does no work until it is first asked,
// so that code can pass nodes around and pay for paths only when it finds a fault.
type Locator struct {
	Root  *Node
	steps map[*Node]step
}

type step struct {
	parent *Node
	token  string
}

func (l *Locator) index(n *Node, s step) {
	if _, seen := l.steps[n]; seen || n == nil {
		return
	}
	l.steps[n] = s
	for i, item := range n.Items {
		l.index(item, step{n, strconv.Itoa(i)})
	}
	for _, m := range n.Members {
		l.index(m.Value, step{n, m.Key})
	}
}

// route returns the steps from the root to the first place of n.
func (l *Locator) route(n *Node) []step {
	if l.steps == nil {
		l.steps = map[*Node]step{}
		l.index(l.Root, step{})
	}
	var route []step
	for s := l.steps[n]; s.parent != nil; s = l.steps[s.parent] {
		route = append(route, s)
	}
	slices.Reverse(route)
	return route
}

// Pointer returns the JSON pointer of n, such as /methods/3/name.
func (l *Locator) Pointer(n *Node) string {
	var tokens []string
	for _, s := range l.route(n) {
		tokens = append(tokens, s.token)
	}
	return Pointer(tokens...)
}

// Path returns the document path of n, such as $.methods[3].name.
func (l *Locator) Path(n *Node) string {
	b := []byte("$")
	for _, s := range l.route(n) {
		switch {
		case s.parent.Kind == Array:
			b = append(b, "["+s.token+"]"...)
		case IsIdentifier(s.token):
			b = append(b, "."+s.token...)
		default:
			b = append(b, "["+strconv.Quote(s.token)+"]"...)
		}
	}
	return string(b)
}

// IsIdentifier reports whether a key can follow a dot, in a document path as in JavaScript.
func IsIdentifier(key string) bool {
	for i, c := range []byte(key) {
		letter := c == '_' || c == '$' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if !letter && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return key != ""
}
