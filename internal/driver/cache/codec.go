package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// A value comes back exactly as it went in: with its unexported fields, its nil and empty slices
// and its shared pointers, none of which encoding/gob keeps. A type that cannot be stored so, such
// as an interface or a func, is a panic. The format holds for one binary only.
//
// Below a field with the tag `cache:"tree"`, a shared pointer comes back as copies, which is quicker.

// Opaque is a struct that encodes its unexported fields by itself.
type Opaque interface {
	MarshalUnexported() []byte
	UnmarshalUnexported(data []byte)
}

// pathFields are the names of the string fields that hold file names, and so move with the checkout.
// Should any other string mention the checkout's folder, its value holds in that folder only.
var pathFields = []string{"File", "Dir", "Root", "GoMod", "GOMOD", "GOWORK"}

// Encode returns the bytes of a value. Equal values that share pointers alike give equal bytes.
func Encode[T any](s *Store, value *T) []byte {
	e := encoders.Get().(*encoder)
	*e = encoder{root: s.root, buf: e.buf[:0], strings: e.strings, pointers: map[pointer]int{}}
	coderOf(reflect.TypeFor[T]()).encode(e, reflect.ValueOf(value).Elem())
	end := []byte{0}
	if e.pinned {
		pin := sha256.Sum256([]byte(s.root))
		end = append(pin[:], 1)
	}
	data := slices.Concat(e.buf, end)
	clear(e.strings)
	e.pointers = nil
	encoders.Put(e)
	return data
}

// A buffer and a table of strings serve one value after another.
var encoders = sync.Pool{New: func() any { return &encoder{strings: map[string]int{}} }}

// Decode is the inverse of Encode. It keeps data, and returns nil if that is of no use here.
// visit, if set, is given a pointer to each struct and string as soon as that is complete.
func Decode[T any](s *Store, data []byte, visit func(pointer any)) (value *T) {
	defer func() {
		if recover() != nil {
			value = nil
		}
	}()
	if end := len(data) - 1; data[end] != 0 && Key(data[end-sha256.Size:]) != sha256.Sum256([]byte(s.root)) {
		return nil
	}
	value = new(T)
	coderOf(reflect.TypeFor[T]()).decode(&decoder{root: s.root, buf: data, visit: visit}, reflect.ValueOf(value).Elem())
	return value
}

type encoder struct {
	root     string
	pinned   bool
	tree     bool // within a field with that tag
	buf      []byte
	strings  map[string]int
	pointers map[pointer]int
}

type pointer struct {
	to *coder
	at unsafe.Pointer
}

func (e *encoder) uint(n uint64) { e.buf = binary.AppendUvarint(e.buf, n) }

// length writes 0 for a nil slice or map, and one more than the length for any other.
func (e *encoder) length(v reflect.Value) {
	if v.IsNil() {
		e.uint(0)
	} else {
		e.uint(uint64(v.Len()) + 1)
	}
}

// The forms of a string.
const (
	emptyString = iota
	plainString
	rootedString // a path, from the root on
	knownString  // plus the number of its first occurrence
)

// recentStrings is how many strings are numbered before the count starts again.
// A table of all the strings of a large value takes longer than writing some of them twice.
const recentStrings = 896

func (e *encoder) string(s string, isPath bool) {
	if s == "" {
		e.uint(emptyString)
		return
	}
	if id, ok := e.strings[s]; ok {
		e.pinned = e.pinned || !isPath && strings.HasPrefix(s, e.root)
		e.uint(uint64(knownString + id))
		return
	}
	if len(e.strings) == recentStrings {
		clear(e.strings)
	}
	e.strings[s] = len(e.strings)
	if rest, ok := strings.CutPrefix(s, e.root); ok && isPath && (rest == "" || rest[0] == filepath.Separator) {
		s = rest
		e.uint(rootedString)
	} else {
		e.pinned = e.pinned || strings.Contains(s, e.root) || isPath && strings.HasPrefix(s, "..")
		e.uint(plainString)
	}
	e.uint(uint64(len(s)))
	e.buf = append(e.buf, s...)
}

type decoder struct {
	root     string
	buf      []byte
	strings  []string
	pointers []reflect.Value
	visit    func(any)
}

func (d *decoder) uint() uint64 {
	n, size := binary.Uvarint(d.buf)
	if size <= 0 {
		panic("truncated")
	}
	d.buf = d.buf[size:]
	return n
}

func (d *decoder) bytes(n uint64) []byte {
	b := d.buf[:n:n]
	d.buf = d.buf[n:]
	return b
}

func (d *decoder) string() string {
	form := d.uint()
	switch {
	case form == emptyString:
		return ""
	case form >= knownString:
		return d.strings[form-knownString]
	case len(d.strings) == recentStrings:
		d.strings = d.strings[:0]
	}
	b := d.bytes(d.uint())
	s := unsafe.String(unsafe.SliceData(b), len(b))
	if form == rootedString {
		s = d.root + s
	}
	d.strings = append(d.strings, s)
	return s
}
