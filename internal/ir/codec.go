package ir

import (
	"encoding/binary"
	"reflect"
)

// The encoding is a stream of unsigned varints. Strings and types are written once and then
// referred to by number. It is not stable: every host keys stored facts by the binary that made them.

type writer struct {
	buf     []byte
	strings map[string]int
	types   map[*Type]int
	line    int32
}

func newWriter() *writer { return &writer{strings: map[string]int{}, types: map[*Type]int{}} }

func (w *writer) int(n int) { w.buf = binary.AppendUvarint(w.buf, uint64(n)) }

func (w *writer) bool(b bool) {
	if b {
		w.int(1)
	} else {
		w.int(0)
	}
}

func (w *writer) bytes(b []byte) {
	w.int(len(b))
	w.buf = append(w.buf, b...)
}

func (w *writer) string(s string) {
	id := w.strings[s]
	w.int(id)
	if id == 0 {
		w.strings[s] = len(w.strings) + 1
		w.int(len(s))
		w.buf = append(w.buf, s...)
	}
}

func (w *writer) pos(p Pos) {
	w.buf = binary.AppendVarint(w.buf, int64(p.Line-w.line))
	w.line = p.Line
	w.int(int(p.Col))
}

func writeAll[T any](w *writer, items []T, write func(T)) {
	w.int(len(items))
	for _, item := range items {
		write(item)
	}
}

const (
	noType = iota
	newType
	firstType
)

func (w *writer) typ(t *Type) {
	if t == nil {
		w.int(noType)
		return
	}
	if id, ok := w.types[t]; ok {
		w.int(firstType + id)
		return
	}
	w.types[t] = len(w.types)
	w.int(newType)
	w.int(int(t.Kind))
	w.string(t.Name)
	w.int(int(t.N))
	w.typ(t.Elem)
	w.typ(t.Key)
	writeAll(w, t.Args, w.typ)
	writeAll(w, t.Results, w.typ)
	writeAll(w, t.Fields, func(f StructField) {
		w.string(f.Name)
		w.typ(f.Type)
		w.string(string(f.Tag))
		w.bool(f.Embedded)
		w.pos(f.Pos)
	})
}

// Most nodes use few of their fields, so a mask says which ones follow.
const (
	hasNode = 1 << iota
	hasFlags
	hasN
	hasPos
	hasS
	hasT
	hasKids
)

func (w *writer) node(n *Node) {
	if n == nil {
		w.int(0)
		return
	}
	at := len(w.buf)
	w.buf = append(w.buf, hasNode, byte(n.Op))
	has := func(present bool, bit byte) bool {
		if present {
			w.buf[at] |= bit
		}
		return present
	}
	if has(n.Flags != 0, hasFlags) {
		w.int(int(n.Flags))
	}
	if has(n.N != 0, hasN) {
		w.int(int(n.N))
	}
	if has(n.Pos != Pos{}, hasPos) {
		w.pos(n.Pos)
	}
	if has(n.S != "", hasS) {
		w.string(n.S)
	}
	if has(n.T != nil, hasT) {
		w.typ(n.T)
	}
	if has(len(n.Kids) > 0, hasKids) {
		writeAll(w, n.Kids, w.node)
	}
}

func encodeCode(n *Node) []byte {
	w := newWriter()
	w.node(n)
	return w.buf
}

// reader panics on a damaged stream; see decodeAll.
type reader struct {
	buf     []byte
	strings []string
	types   []*Type
	line    int32
}

func (r *reader) int() int {
	n, size := binary.Uvarint(r.buf)
	if size <= 0 {
		panic("truncated")
	}
	r.buf = r.buf[size:]
	return int(n)
}

func (r *reader) bool() bool { return r.int() != 0 }

func (r *reader) bytes() []byte {
	n := r.int()
	b := r.buf[:n:n]
	r.buf = r.buf[n:]
	return b
}

func (r *reader) string() string {
	if id := r.int(); id != 0 {
		return r.strings[id-1]
	}
	s := string(r.bytes())
	r.strings = append(r.strings, s)
	return s
}

func (r *reader) pos() Pos {
	delta, size := binary.Varint(r.buf)
	r.buf = r.buf[size:]
	r.line += int32(delta)
	return Pos{r.line, int32(r.int())}
}

func readAll[T any](r *reader, read func() T) []T {
	n := r.int()
	if n == 0 {
		return nil
	}
	items := make([]T, 0, min(n, len(r.buf)))
	for range n {
		items = append(items, read())
	}
	return items
}

func (r *reader) typ() *Type {
	switch id := r.int(); id {
	case noType:
		return nil
	case newType:
	default:
		return r.types[id-firstType]
	}
	t := new(Type)
	r.types = append(r.types, t)
	*t = Type{
		Kind: reflect.Kind(r.int()), Name: r.string(), N: int32(r.int()), Elem: r.typ(), Key: r.typ(),
		Args: readAll(r, r.typ), Results: readAll(r, r.typ),
		Fields: readAll(r, func() StructField {
			return StructField{r.string(), r.typ(), reflect.StructTag(r.string()), r.bool(), r.pos()}
		}),
	}
	return t
}

func (r *reader) node() *Node {
	mask := r.int()
	if mask == 0 {
		return nil
	}
	n := &Node{Op: Op(r.int())}
	if mask&hasFlags != 0 {
		n.Flags = Flags(r.int())
	}
	if mask&hasN != 0 {
		n.N = int32(r.int())
	}
	if mask&hasPos != 0 {
		n.Pos = r.pos()
	}
	if mask&hasS != 0 {
		n.S = r.string()
	}
	if mask&hasT != 0 {
		n.T = r.typ()
	}
	if mask&hasKids != 0 {
		n.Kids = readAll(r, r.node)
	}
	return n
}

func decodeCode(blob []byte) *Node { return (&reader{buf: blob}).node() }
