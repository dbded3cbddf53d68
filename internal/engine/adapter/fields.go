package adapter

import (
	"cmp"
	"go/token"
	"reflect"
	"slices"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/json/jsontag"
)

// Field is a field of a struct, or of one that it embeds.
type Field struct {
	ir.StructField
	At   ir.Loc
	Path []string // the Go names that lead to it
	// Under is the embedded fields on the way.
	Under []Field

	Key      string // its JSON name
	Named    bool   // the tag gives that name
	Skipped  bool   // the tag is "-"
	Optional bool   // omitempty or omitzero
	Quoted   bool   // the string option
}

// Fields lists the fields of the struct t in order. After an embedded struct for which descend
// holds come its own. within is the declaration that spells t out, if t has no name.
// complete is clear when the structure of some of them is not carried.
func (e *Env) Fields(t *ir.Type, within *ir.Decl, descend func(Field) bool) (fields []Field, complete bool) {
	complete = true
	var walk func(t *ir.Type, decl *ir.Decl, under []Field, path []string)
	walk = func(t *ir.Type, decl *ir.Decl, under []Field, path []string) {
		shape, own := e.Shape(t)
		if shape == nil || len(fields) > limit.Size.Value {
			complete = false
			return
		}
		decl = cmp.Or(own, decl)
		for _, sf := range shape.Fields {
			if !sf.Embedded && !token.IsExported(sf.Name) {
				continue
			}
			tag := jsontag.Read(sf.Name, sf.Tag, sf.Type.Base().Kind)
			f := Field{
				StructField: sf, At: ir.Loc{Decl: decl, Pos: sf.Pos}, Path: append(slices.Clip(path), sf.Name), Under: under,
				Key: tag.Key, Named: tag.Named, Skipped: tag.Skipped, Optional: tag.Optional, Quoted: tag.Quoted,
			}
			fields = append(fields, f)
			again := slices.ContainsFunc(under, func(u Field) bool { return u.Type.Base().Identical(sf.Type.Base()) })
			if f.EmbedsStruct() && descend(f) && !again && !sf.Type.Base().Identical(t) {
				walk(sf.Type.Base(), decl, append(slices.Clip(under), f), f.Path)
			}
		}
	}
	walk(t, within, nil, nil)
	return fields, complete
}

// EmbedsStruct reports whether the field is an embedded struct, or an embedded pointer to one.
func (f Field) EmbedsStruct() bool { return f.Embedded && f.Type.Base().Kind == reflect.Struct }

// Exported reports whether the field's Go name is exported.
func (f Field) Exported() bool { return token.IsExported(f.Name) }

// JSONFields lists the fields of the struct t that encoding/json reads and writes.
func (e *Env) JSONFields(t *ir.Type, within *ir.Decl) (fields []Field, complete bool) {
	all, complete := e.Fields(t, within, func(f Field) bool { return !f.Named })
	all = slices.DeleteFunc(all, func(f Field) bool {
		return f.Skipped || f.EmbedsStruct() && !f.Named || !f.Exported() && !f.EmbedsStruct()
	})
	return Dominant(all, func(f Field) string { return f.Key }, func(f Field) bool { return f.Named }), complete
}

// Dominant keeps, of the fields that share a name, the least deeply embedded one, or among several
// of those the only preferred one. Where that does not decide, it keeps none.
func Dominant(fields []Field, name func(Field) string, preferred func(Field) bool) []Field {
	rank := func(f Field) int {
		if preferred(f) {
			return 2 * len(f.Under)
		}
		return 2*len(f.Under) + 1
	}
	type best struct{ rank, count int }
	bests := make(map[string]best, len(fields))
	for _, f := range fields {
		switch b, ok := bests[name(f)]; {
		case !ok || rank(f) < b.rank:
			bests[name(f)] = best{rank(f), 1}
		case rank(f) == b.rank:
			bests[name(f)] = best{b.rank, b.count + 1}
		}
	}
	return slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return bests[name(f)] != best{rank(f), 1} })
}

// HasMethod reports whether t has one of the methods that encoders look for. With byValue set,
// one that needs a pointer does not count.
func (e *Env) HasMethod(t *ir.Type, name string, byValue bool) bool {
	if t.Name == "" {
		return false
	}
	_, decl := e.Shape(t)
	return decl != nil && slices.ContainsFunc(decl.Code().Kids, func(m *ir.Node) bool { return m.S == name && (m.N == 0 || !byValue) })
}

// Marshals reports whether t decides its own JSON form.
func (e *Env) Marshals(t *ir.Type) bool {
	return e.HasMethod(t, "MarshalJSON", false) || e.HasMethod(t, "MarshalText", false)
}
