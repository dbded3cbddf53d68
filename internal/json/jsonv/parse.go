package jsonv

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits of [Parse].
const (
	MaxSize   = 64 << 20 // bytes
	MaxDepth  = 256      // nested arrays and objects
	MaxDigits = 1000     // a number's length, and its exponent: numbers are compared as exact fractions
)

// Error is a reason why a text is not acceptable JSON.
type Error struct {
	Offset       int
	Line, Column int // from 1
	Message      string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Errors is the error of [Parse]. errors.As finds its first [*Error].
type Errors []*Error

func (es Errors) Error() string { return errors.Join(es.Unwrap()...).Error() }

func (es Errors) Unwrap() []error {
	errs := make([]error, len(es))
	for i, e := range es {
		errs[i] = e
	}
	return errs
}

// Lines turns the offsets of a text into lines and columns.
type Lines []int

// NewLines indexes a text.
func NewLines(text []byte) Lines {
	starts, offset := Lines{0}, 0
	for line := range bytes.Lines(text) {
		if offset += len(line); line[len(line)-1] == '\n' {
			starts = append(starts, offset)
		}
	}
	return starts
}

// Position returns the line and the byte column of an offset, both from 1.
func (l Lines) Position(offset int) (line, column int) {
	line, _ = slices.BinarySearch(l, offset+1)
	return line, offset - l[line-1] + 1
}

// BOM is the byte order mark that some editors put before UTF-8.
const BOM = "\uFEFF"

// Parse reads one JSON value, after a byte order mark if there is one. Its error is an [Errors].
// When duplicate keys are the only faults it returns the tree as well, with the last value of each key.
func Parse(data []byte) (*Node, error) {
	p := parser{}
	root := p.document(data)
	if p.errs == nil {
		return root, nil
	}
	lines := NewLines(data)
	for _, e := range p.errs {
		e.Line, e.Column = lines.Position(e.Offset)
	}
	return root, p.errs
}

type parser struct {
	dec  *jsontext.Decoder
	text string // a copy of the input, which the tree's strings are cut from
	skip int    // the length of the byte order mark
	errs Errors

	// Nodes come from a slab, and children gather on stacks, to spare the allocator.
	slab    []Node
	items   []*Node
	members []Member
}

func (p *parser) fail(offset int, format string, args ...any) *Node {
	p.errs = append(p.errs, &Error{Offset: offset, Message: fmt.Sprintf(format, args...)})
	return nil
}

func (p *parser) document(data []byte) *Node {
	body := bytes.TrimPrefix(data, []byte(BOM))
	switch {
	case len(data) > MaxSize:
		return p.fail(0, "the text is larger than the limit of %d MiB", MaxSize>>20)
	case len(bytes.TrimSpace(body)) == 0:
		return p.fail(0, "the text is empty, not JSON")
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		return p.fail(0, "the text is UTF-16; save it as UTF-8")
	}
	p.text, p.skip = string(data), len(data)-len(body)
	p.dec = jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowDuplicateNames(true))
	root := p.value(0)
	if rest := strings.TrimLeft(p.text[p.offset():], " \t\r\n"); root != nil && rest != "" {
		return p.fail(len(data)-len(rest), "not JSON: more text follows the value")
	}
	return root
}

func (p *parser) offset() int { return p.skip + int(p.dec.InputOffset()) }

// slips name what hands and tools commonly leave in a JSON file.
var slips = [...][2]string{{"//", "a comment"}, {"/*", "a comment"}, {"<<<<<<<", "an unresolved merge conflict"}, {"```", "a Markdown fence"}}

func (p *parser) syntax(err error) *Node {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return p.fail(len(p.text), "the JSON ends too early; is it truncated?")
	}
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset := p.skip + int(e.ByteOffset)
		rest := p.text[min(offset, len(p.text)):]
		if after, comma := strings.CutPrefix(rest, ","); comma && strings.IndexAny(strings.TrimSpace(after), "]}") == 0 {
			return p.fail(offset, "not JSON: a comma before the closing bracket")
		}
		for _, slip := range slips {
			if strings.HasPrefix(rest, slip[0]) {
				return p.fail(offset, "not JSON: %s", slip[1])
			}
		}
		return p.fail(offset, "not JSON: %v", e.Err)
	}
	return p.fail(p.offset(), "not JSON: %v", err)
}

// scalar reads a value that is no array or object, or a key, and returns its text and offset.
func (p *parser) scalar() (text string, offset int, err error) {
	raw, err := p.dec.ReadValue()
	if err != nil {
		return "", 0, err
	}
	end := p.offset()
	offset = end - len(raw)
	switch {
	case raw[0] != '"':
		return p.text[offset:end], offset, nil
	case bytes.IndexByte(raw, '\\') < 0:
		return p.text[offset+1 : end-1], offset, nil
	}
	unquoted, err := jsontext.AppendUnquote(nil, raw)
	return string(unquoted), offset, err
}

// value returns nil after a fault that ends the parse.
func (p *parser) value(depth int) *Node {
	if len(p.slab) == 0 {
		p.slab = make([]Node, min(len(p.text)/32+1, 256))
	}
	n := &p.slab[0]
	p.slab = p.slab[1:]
	kind := p.dec.PeekKind()
	if kind == '[' || kind == '{' {
		if _, err := p.dec.ReadToken(); err != nil {
			return p.syntax(err)
		}
		if n.Offset = p.offset() - 1; depth == MaxDepth {
			return p.fail(n.Offset, "values nest deeper than the limit of %d levels", MaxDepth)
		}
		if kind == '[' && !p.array(n, depth) || kind == '{' && !p.object(n, depth) {
			return nil
		}
		if _, err := p.dec.ReadToken(); err != nil {
			return p.syntax(err)
		}
		return n
	}
	var err error
	if n.Text, n.Offset, err = p.scalar(); err != nil {
		return p.syntax(err)
	}
	switch kind {
	case 'n':
		n.Kind, n.Text = Null, ""
	case 't', 'f':
		n.Kind = Bool
	case '"':
		n.Kind = String
	default:
		if n.Kind = Number; huge(n.Text) {
			return p.fail(n.Offset, "a number is longer than the limit of %d digits", MaxDigits)
		}
	}
	return n
}

func huge(number string) bool {
	exponent := 0
	if i := strings.IndexAny(number, "eE"); i >= 0 {
		exponent, _ = strconv.Atoi(number[i+1:]) // out of range, it gives the nearest int
	}
	return len(number) > MaxDigits || exponent > MaxDigits || exponent < -MaxDigits
}

func (p *parser) array(n *Node, depth int) bool {
	start := len(p.items)
	for p.dec.PeekKind() != ']' {
		item := p.value(depth + 1)
		if item == nil {
			return false
		}
		p.items = append(p.items, item)
	}
	n.Kind, n.Items, p.items = Array, slices.Clone(p.items[start:]), p.items[:start]
	return true
}

func (p *parser) object(n *Node, depth int) bool {
	const few = 16 // up to here a scan finds a duplicate sooner than a map
	start := len(p.members)
	var places map[string]int
	for p.dec.PeekKind() != '}' {
		key, offset, err := p.scalar()
		if err != nil {
			p.syntax(err)
			return false
		}
		value := p.value(depth + 1)
		if value == nil {
			return false
		}
		own := p.members[start:]
		if len(own) == few {
			places = map[string]int{}
		}
		i := places[key] - 1
		if i < 0 {
			i = slices.IndexFunc(own[:min(len(own), few)], func(m Member) bool { return m.Key == key })
		}
		if i >= 0 {
			p.fail(offset, "duplicate key %q", key)
			own[i].Value = value
			continue
		}
		if places != nil {
			places[key] = len(own) + 1
		}
		p.members = append(p.members, Member{Key: key, Value: value})
	}
	n.Kind, n.Members, p.members = Object, slices.Clone(p.members[start:]), p.members[:start]
	return true
}
