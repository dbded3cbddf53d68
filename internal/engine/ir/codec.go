package ir

import (
	"encoding/binary"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// The encoding is a stream of unsigned varints. Strings and types are written once and then
// referred to by number. It is not stable: every host keys stored facts by the binary that made them.

type writer struct {
	buf         []byte
	strings     map[string]int
	types       map[*Type]int
	distinct    []*Type
	line        int32
	first, last int32    // the range of the lines written
	nodes, kids int      // how many have been written
	lines       *[]int32 // if set, it gets the lines, which are then not written
	rootless    bool     // leave out the folders of packages
}

// newWriter returns a writer whose lines count from line.
func newWriter(line int32) *writer {
	w := writers.Get().(*writer)
	*w = writer{buf: w.buf[:0], strings: w.strings, types: w.types, distinct: w.distinct[:0], line: line, first: line, last: line}
	return w
}

// A buffer and its tables serve one declaration after another.
var writers = sync.Pool{New: func() any { return &writer{strings: map[string]int{}, types: map[*Type]int{}} }}

func (w *writer) release() {
	const small = 256 // to clear a map takes as long as it has ever been large
	if len(w.strings)+len(w.types) <= small {
		clear(w.strings)
		clear(w.types)
		writers.Put(w)
	}
}

func (w *writer) int(n int) { w.buf = binary.AppendUvarint(w.buf, uint64(n)) }

func (w *writer) flags(f Flags) { w.buf = binary.AppendUvarint(w.buf, uint64(f)) }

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
	if p == (Pos{}) {
		w.int(0)
		return
	}
	if w.int(int(p.Col) + 1); w.lines != nil {
		*w.lines = append(*w.lines, p.Line)
		return
	}
	w.buf = binary.AppendVarint(w.buf, int64(p.Line-w.line))
	w.line, w.first, w.last = p.Line, min(w.first, p.Line), max(w.last, p.Line)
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
	id, ok := w.types[t]
	if !ok {
		// Which equal types share a pointer depends on where the type checker got them from.
		id = slices.IndexFunc(w.distinct, t.equal)
	}
	if id >= 0 {
		w.types[t] = id
		w.int(firstType + id)
		return
	}
	w.types[t], w.distinct = len(w.distinct), append(w.distinct, t)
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

// equal is Identical, with positions and embedding.
func (t *Type) equal(u *Type) bool {
	if t == nil || u == nil || t == u {
		return t == u
	}
	return t.Kind == u.Kind && t.Name == u.Name && t.N == u.N && t.Elem.equal(u.Elem) && t.Key.equal(u.Key) &&
		slices.EqualFunc(t.Args, u.Args, (*Type).equal) && slices.EqualFunc(t.Results, u.Results, (*Type).equal) &&
		slices.EqualFunc(t.Fields, u.Fields, func(f, g StructField) bool {
			same := f.Type.equal(g.Type)
			f.Type = g.Type
			return same && f == g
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
	w.nodes, w.kids = w.nodes+1, w.kids+len(n.Kids)
	w.buf = append(w.buf, hasNode, byte(n.Op))
	has := func(present bool, bit byte) bool {
		if present {
			w.buf[at] |= bit
		}
		return present
	}
	if has(n.Flags != 0, hasFlags) {
		w.flags(n.Flags)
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

// A blob's head holds these numbers, of four bytes each.
const (
	linesAbove = 4 * iota // how far its lines reach above the declaration's own
	linesBelow
	nodeCount // so that one allocation serves for all
	kidCount
	headSize
)

func head(blob []byte, field int) int32 { return int32(binary.LittleEndian.Uint32(blob[field:])) }

// encodeCode gives the same bytes wherever in its file the declaration is.
func encodeCode(n *Node, line int32) []byte {
	w := newWriter(line)
	defer w.release()
	w.buf = append(w.buf, make([]byte, headSize)...)
	w.node(n)
	binary.LittleEndian.PutUint32(w.buf[linesAbove:], uint32(line-w.first))
	binary.LittleEndian.PutUint32(w.buf[linesBelow:], uint32(w.last-line))
	binary.LittleEndian.PutUint32(w.buf[nodeCount:], uint32(w.nodes))
	binary.LittleEndian.PutUint32(w.buf[kidCount:], uint32(w.kids))
	return slices.Clone(w.buf)
}

func spanOf(blob []byte, line int32) (first, last int32) {
	if len(blob) == 0 { // the declaration only stands for a file
		return line, line
	}
	return line - head(blob, linesAbove), line + head(blob, linesBelow)
}

// reader panics on a damaged stream; see decodeAll. Nothing may change buf, because strings point into it.
type reader struct {
	buf     []byte
	at      int
	strings []string
	types   []*Type
	plain   map[plainType]*Type // also those of earlier blobs
	line    int32
	nodes   []Node // not yet filled
	kids    []*Node
}

func (r *reader) int() int { return int(r.uvarint()) }

func (r *reader) uvarint() uint64 {
	if b := r.buf[r.at]; b < 0x80 {
		r.at++
		return uint64(b)
	}
	n, size := binary.Uvarint(r.buf[r.at:])
	if size <= 0 {
		panic("truncated")
	}
	r.at += size
	return n
}

func (r *reader) bool() bool { return r.int() != 0 }

func (r *reader) bytes() []byte {
	n := r.int()
	r.at += n
	return r.buf[r.at-n : r.at : r.at]
}

func (r *reader) string() string {
	if id := r.int(); id != 0 {
		return r.strings[id-1]
	}
	b := r.bytes()
	s := unsafe.String(unsafe.SliceData(b), len(b))
	r.strings = append(r.strings, s)
	return s
}

func (r *reader) pos() Pos {
	col := r.int()
	if col == 0 {
		return Pos{}
	}
	delta, size := binary.Varint(r.buf[r.at:])
	r.at += size
	r.line += int32(delta)
	return Pos{r.line, int32(col - 1)}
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
	id := len(r.types)
	r.types = append(r.types, nil)
	r.types[id] = r.share(Type{
		Kind: reflect.Kind(r.int()), Name: r.string(), N: int32(r.int()), Elem: r.typ(), Key: r.typ(),
		Args: readAll(r, r.typ), Results: readAll(r, r.typ),
		Fields: readAll(r, func() StructField {
			return StructField{r.string(), r.typ(), reflect.StructTag(r.string()), r.bool(), r.pos()}
		}),
	})
	return r.types[id]
}

// plainType is a Type without lists.
type plainType struct {
	kind      reflect.Kind
	name      string
	n         int32
	elem, key *Type
}

// share returns a pointer to t. Most declarations mention the same few plain types, which are kept once.
func (r *reader) share(t Type) *Type {
	if t.Args != nil || t.Results != nil || t.Fields != nil {
		return new(t)
	}
	plain := plainType{t.Kind, t.Name, t.N, t.Elem, t.Key}
	shared := r.plain[plain]
	if shared == nil {
		shared = new(t)
		r.plain[plain] = shared
	}
	return shared
}

func (r *reader) node() *Node {
	mask := r.int()
	if mask == 0 {
		return nil
	}
	n := &r.nodes[0]
	r.nodes, n.Op = r.nodes[1:], Op(r.int())
	if mask&hasFlags != 0 {
		n.Flags = Flags(r.uvarint())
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
		count := r.int()
		n.Kids, r.kids = r.kids[:count:count], r.kids[count:]
		for i := range n.Kids {
			n.Kids[i] = r.node()
		}
	}
	return n
}

// The tables of strings and types serve one blob after another.
var readers = sync.Pool{New: func() any { return &reader{plain: map[plainType]*Type{}} }}

// maxPlainTypes keeps a reader from holding on to the blobs of a host that runs for days.
const maxPlainTypes = 768

func decodeCode(blob []byte, line int32) *Node {
	r := readers.Get().(*reader)
	defer readers.Put(r)
	if len(r.plain) > maxPlainTypes {
		clear(r.plain)
	}
	*r = reader{
		buf: blob, at: headSize, line: line, strings: r.strings[:0], types: r.types[:0], plain: r.plain,
		nodes: make([]Node, head(blob, nodeCount)), kids: make([]*Node, head(blob, kidCount)),
	}
	return r.node()
}
