package ir

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"weak"
)

// MarshalBinary encodes the export. Equal exports give equal bytes.
func (e *Export) MarshalBinary() ([]byte, error) {
	w := newWriter(0)
	defer w.release()
	w.string(e.Path)
	writeAll(w, e.Decls(), w.decl)
	writeAll(w, e.Inits, w.string)
	writeAll(w, slices.Sorted(maps.Keys(e.Versions)), func(path string) {
		w.string(path)
		w.string(e.Versions[path])
	})
	w.bool(e.Foreign)
	writeAll(w, e.Signs, func(s Sign) {
		w.int(int(s.Kind))
		w.string(s.Path)
	})
	return bytes.Clone(w.buf), nil
}

// UnmarshalBinary decodes an export. The code of each declaration stays encoded until it is needed.
func (e *Export) UnmarshalBinary(data []byte) error {
	sum := sha256.Sum256(data)
	var shared *Export
	if known, ok := decoded.Load(sum); ok {
		shared = known.(weak.Pointer[Export]).Value()
	}
	if shared == nil {
		shared = new(Export)
		if err := shared.decode(data); err != nil {
			return err
		}
		pointer := weak.Make(shared)
		decoded.Store(sum, pointer)
		runtime.AddCleanup(shared, func(struct{}) { decoded.CompareAndDelete(sum, pointer) }, struct{}{})
	}
	*e = *shared
	e.shared = shared
	return nil
}

// decoded holds exports by the hash of their bytes, until the collector frees them.
// gopls has the facts of a package's imports decoded again at every keystroke.
var decoded sync.Map

func (e *Export) decode(data []byte) error {
	return decodeAll(data, func(r *declReader) {
		*e = Export{Path: r.string(), graph: wholeGraph(readAll(r.reader, r.decl)), Inits: readAll(r.reader, r.string), Versions: map[string]string{}}
		for range r.int() {
			path := r.string()
			e.Versions[path] = r.string()
		}
		e.Foreign = r.bool()
		e.Signs = readAll(r.reader, func() Sign { return Sign{Kind: SignKind(r.int()), Path: r.string()} })
	})
}

// MarshalUnexported gives opvet's cache the stamp and the code, which it cannot see among the fields.
func (d *Decl) MarshalUnexported() []byte {
	stamp := d.Stamp()
	return slices.Concat(stamp.Sum[:], d.blob)
}

// UnmarshalUnexported is the inverse of MarshalUnexported. It keeps data.
func (d *Decl) UnmarshalUnexported(data []byte) {
	d.stamp.Do(func() {
		d.blob = data[copy(d.stamp.Sum[:], data):]
		d.stamp.First, d.stamp.Last = spanOf(d.blob, d.Pos.Line)
	})
}

func (w *writer) pkg(p *Package) {
	w.string(p.Path)
	if !w.rootless {
		w.string(p.Dir)
	}
	w.bool(p.ThirdParty)
}

func (w *writer) decl(d *Decl) {
	w.string(d.Sym)
	w.int(int(d.Kind))
	w.flags(d.Flags)
	w.pkg(d.Pkg)
	w.string(d.File)
	w.pos(d.Pos)
	writeAll(w, d.Refs, w.string)
	w.bytes(d.blob)
}

type declReader struct {
	*reader
	packages map[Package]*Package
}

func decodeAll(data []byte, read func(*declReader)) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("damaged facts: %v", cause)
		}
	}()
	read(&declReader{&reader{buf: bytes.Clone(data)}, map[Package]*Package{}})
	return nil
}

func (r *declReader) pkg() *Package {
	p := Package{r.string(), r.string(), r.bool()}
	if r.packages[p] == nil {
		r.packages[p] = new(p)
	}
	return r.packages[p]
}

func (r *declReader) decl() *Decl {
	return &Decl{
		Sym: r.string(), Kind: DeclKind(r.int()), Flags: Flags(r.uvarint()), Pkg: r.pkg(), File: r.string(), Pos: r.pos(),
		Refs: readAll(r.reader, r.string), blob: r.bytes(),
	}
}
