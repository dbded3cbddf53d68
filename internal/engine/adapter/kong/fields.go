package kong

import (
	"cmp"
	"go/token"
	"reflect"
	"slices"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
)

// part is a piece of the grammar: a struct, or a field of one.
type part struct {
	name  string // of the field
	typ   *ir.Type
	value eval.Value
	tag   tag
	// The prefixes of the names of flags, of environment variables and of groups.
	prefix, envPrefix, xorPrefix string
	vars                         vars // those that its tag and the tags above it set
	at                           ir.Loc
	// within is the declaration that spells typ out, if it has no name.
	within *ir.Decl
	when   logic.Guard
}

// parts calls f with each struct that the interface value v may point to, and reports whether all of them are known.
func (g *grammar) parts(v eval.Value, outer part, f func(part)) (known bool) {
	known = true
	g.Do(v, func(v eval.Value) {
		box, ok := v.(*eval.Box)
		if !ok {
			known = known && v == eval.Nil{}
			return
		}
		p := outer
		p.typ, p.value, p.within = box.Type.Base(), box.Value, nil
		if box.Type.Kind == reflect.Pointer {
			p.value = g.Load(box.Value)
		}
		// Positions in a type without a name are relative to the file that made the value.
		if s, ok := p.value.(*eval.Struct); ok && p.typ.Name == "" && s.Type.Identical(p.typ) {
			p.typ, p.within = s.Type, s.At.Decl
		}
		f(p)
	})
	return known
}

// fields lists those of the struct p, with embedded structs and plugins flattened, and reports whether that is all of them.
func (g *grammar) fields(p part) (fields []part, complete bool) {
	if p.typ.Kind != reflect.Struct {
		return nil, p.typ.Kind != reflect.Invalid
	}
	shape, decl := g.Shape(p.typ)
	if shape == nil {
		return nil, false
	}
	decl, complete = cmp.Or(decl, p.within), true
	flatten := func(inner part) {
		g.receives(inner.typ)
		read := g.within(inner.typ, func() {
			more, all := g.fields(inner)
			fields, complete = append(fields, more...), complete && all
		})
		complete = complete && read
	}
	dynamic := func(v eval.Value, outer part) {
		if !g.parts(v, outer, flatten) {
			complete = false
		}
	}
	var skipped []string
	for _, sf := range shape.Fields {
		if !sf.Embedded && !token.IsExported(sf.Name) {
			continue
		}
		if sf.Tag.Get("kong") == "-" {
			skipped = append(skipped, sf.Name)
			continue
		}
		f := part{name: sf.Name, typ: sf.Type, value: g.Field(p.value, sf.Name, nil), at: p.at, within: decl, when: g.Guard}
		if at := (ir.Loc{Decl: decl, Pos: sf.Pos}); at.Valid() && decl.File != "" {
			f.at = at
		}
		signature, known := g.signature(sf.Type.Base())
		if !known {
			complete = false
			continue
		}
		f.tag = g.parseTag(sf.Tag).over(signature)
		f.prefix, f.vars = p.prefix+f.tag.get("prefix"), p.vars.with(f.tag)
		f.envPrefix, f.xorPrefix = p.envPrefix+f.tag.get("envprefix"), p.xorPrefix+f.tag.get("xorprefix")
		if f.typ.Kind == reflect.Pointer && f.typ.Elem != nil && (f.tag.has("cmd") || f.tag.has("embed")) {
			f.typ, f.value = f.typ.Elem, eval.Nil{} // kong makes a new one
		}
		switch {
		case !sf.Embedded && !f.tag.has("embed"):
			fields = append(fields, f)
		case f.typ.Name == library.Kong+".Plugins":
			if g.Items(f.value, func(plugin eval.Value) { dynamic(plugin, f) }) {
				complete = false
			}
		case f.typ.Kind == reflect.Interface:
			dynamic(f.value, f)
		case f.typ.Kind == reflect.Pointer: // it counts only if the program has set it
			g.Do(f.value, func(ptr eval.Value) {
				if _, set := ptr.(*eval.Ptr); set {
					dynamic(&eval.Box{Type: f.typ, Value: ptr}, f)
				} else if ptr != (eval.Nil{}) {
					complete = false
				}
			})
		default:
			flatten(f)
		}
	}
	if !g.before("v1.11.0") { // a skipped field also removes the embedded ones of its name
		fields = slices.DeleteFunc(fields, func(f part) bool { return slices.Contains(skipped, f.name) })
	}
	return fields, complete
}

// signature returns the tag that a type gives itself.
func (g *grammar) signature(t *ir.Type) (_ tag, known bool) {
	if g.before("v1.14.0") || !g.HasMethod(t, "Signature", false) {
		return nil, true
	}
	method := g.Method(&eval.Box{Type: ir.PointerTo(t), Value: g.NewPtr(eval.Zero(t))}, "Signature")
	if sig, _ := g.Signature(method); sig != nil && (len(sig.Args) != 0 || len(sig.Results) != 1 || sig.Results[0].Kind != reflect.String) {
		return nil, true
	}
	text := g.Name(g.Call(method, 1))
	return g.parseTag(reflect.StructTag(text.Text)), text.Known
}
