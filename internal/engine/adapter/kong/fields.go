package kong

import (
	"reflect"
	"slices"

	"github.com/opvet/opvet/internal/engine/adapter"
	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/library"
	"github.com/opvet/opvet/internal/engine/logic"
)

// part is a piece of the grammar: a struct, or a field of one.
type part struct {
	adapter.Member
	tag adapter.Tags
	// The prefixes of the names of flags, of environment variables and of groups.
	prefix, envPrefix, xorPrefix string
	vars                         vars // those that its tag and the tags above it set
	when                         logic.Guard
}

// parts calls f with each struct that the interface value v may point to, and reports whether all of them are known.
func (p part) parts(v eval.Value, f func(part)) (known bool) {
	return p.Structs(v, func(m adapter.Member) {
		p.Member = m
		f(p)
	})
}

// fields lists those of the struct p, with embedded structs and plugins flattened, and reports whether that is all of them.
// The structs go to c, unless that is nil.
func (g *grammar) fields(c *command, p part) (fields []part, complete bool) {
	if p.Type.Kind != reflect.Struct {
		return nil, p.Type.Kind != reflect.Invalid
	}
	members, complete := p.Fields()
	flatten := func(inner part) {
		g.receives(c, inner)
		more, all := g.fields(c, inner)
		fields, complete = append(fields, more...), complete && all
	}
	dynamic := func(v eval.Value, outer part) {
		if !outer.parts(v, flatten) {
			complete = false
		}
	}
	var skipped []string
	for _, m := range members {
		if m.Tag.Get("kong") == "-" {
			skipped = append(skipped, m.Name)
			continue
		}
		f := part{Member: m, when: g.Guard}
		signature, known := g.signature(f.Type.Base())
		if !known {
			complete = false
			continue
		}
		f.tag = over(g.parseTag(f.Tag), signature)
		f.prefix, f.vars = p.prefix+f.tag.First("prefix"), p.vars.with(f.tag)
		f.envPrefix, f.xorPrefix = p.envPrefix+f.tag.First("envprefix"), p.xorPrefix+f.tag.First("xorprefix")
		if f.tag.Has("cmd") || f.tag.Has("embed") {
			f.Member = f.Target(true)
		}
		switch {
		case !f.Embedded && !f.tag.Has("embed"):
			fields = append(fields, f)
		case f.Type.Name == library.Kong+".Plugins":
			if g.Items(f.Value(), func(plugin eval.Value) { dynamic(plugin, f) }) {
				complete = false
			}
		case f.Type.Kind == reflect.Interface:
			dynamic(f.Value(), f)
		case f.Type.Kind == reflect.Pointer: // it counts only if the program has set it
			g.Do(f.Value(), func(ptr eval.Value) {
				if _, set := ptr.(*eval.Ptr); set {
					dynamic(&eval.Box{Type: f.Type, Value: ptr}, f)
				} else if ptr != (eval.Nil{}) {
					complete = false
				}
			})
		default:
			flatten(f)
		}
	}
	if !g.before("v1.11.0") { // a skipped field also removes the embedded ones of its name
		fields = slices.DeleteFunc(fields, func(f part) bool { return slices.Contains(skipped, f.Name) })
	}
	return fields, complete
}

// signature returns the tag that a type gives itself.
func (g *grammar) signature(t *ir.Type) (_ adapter.Tags, known bool) {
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
