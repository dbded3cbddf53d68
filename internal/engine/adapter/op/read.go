package op

import (
	"reflect"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/opspec/binding"
	"github.com/opvet/opvet/model"
)

// declaration is what an op.Command says, and where.
type declaration struct {
	binding.Projection
	exitCode     bool
	examples     []model.Name
	moreExamples bool // there may be some that are not known
	functions    []eval.Value
	unknown      []binding.Part // the parts that binding needs, and that are not known
	places       map[binding.Part]ir.Loc
}

// noIndex is the Index of a list as a whole.
const noIndex = -1

// locate returns where a part is written, or else the nearest one around it.
func (d *declaration) locate(at binding.Part) ir.Loc {
	list := at
	list.Index = noIndex
	for _, place := range []binding.Part{at, list, {Field: at.Field, Key: at.Key}, {Field: at.Field, Index: noIndex}} {
		if loc := d.places[place]; loc.Valid() {
			return loc
		}
	}
	return d.places[binding.Part{}]
}

// reader reads the fields of an op.Command or, with a key, of one of its op.Flags.
type reader struct {
	*lib
	*declaration
	from eval.Value
	key  *string
}

// read reads an op.Command that is written at at.
func (l *lib) read(command eval.Value, at ir.Loc) *declaration {
	d := &declaration{places: map[binding.Part]ir.Loc{{}: at}}
	r := reader{l, d, l.Narrow(command), nil}
	if _, unknown := r.from.(*eval.Unknown); unknown {
		d.unknown = []binding.Part{{}}
		return d
	}
	d.Path, d.Aliases, d.Positionals = r.texts("Path"), r.texts("Aliases"), r.texts("Positionals")
	r.text("Description") // only to demand that it is known
	d.MapInput, d.exitCode = r.function("MapInput"), r.function("ExitCode")
	examples, exact := l.Exact(l.Field(r.from, "Examples", nil))
	for _, item := range examples {
		example := l.Name(item)
		if exact = exact && example.Known; example.Known {
			d.examples = append(d.examples, example)
		}
	}
	d.moreExamples = !exact
	confirm, place := r.field("Confirm", ir.Basic(reflect.Int))
	n, ok := eval.Integer(confirm)
	d.Confirm = binding.Confirm(n)
	r.demand(ok, place)

	flags, place := r.field("Flags", nil)
	guard, always := l.Guard, true
	open := l.Entries(flags, func(key *eval.Const, v eval.Value) {
		always = always && l.Guard == guard
		d.places[binding.Part{Field: "Flags", Key: key.Text}] = near(key.At, d.places[place])
		d.Flags = append(d.Flags, reader{l, d, v, &key.Text}.flag())
	})
	r.demand(always && !open, place)
	return d
}

func (r reader) flag() binding.Flag {
	if _, unknown := r.from.(*eval.Unknown); unknown {
		r.demand(false, binding.Part{Field: "Flags", Key: *r.key})
		return binding.Flag{Key: *r.key}
	}
	value, place := r.field("Default", nil)
	def := r.encode(value, nil)
	r.demand(def.Known(), place)
	return binding.Flag{
		Key: *r.key, Name: r.text("Name"), Short: r.text("Short"), Description: r.text("Description"), Aliases: r.texts("Aliases"),
		Default: def.Value(), Optional: r.truth("Optional"), Split: r.text("Split"), Parse: r.function("Parse"), Inherit: r.truth("Inherit"),
		Env: r.text("Env"), File: r.truth("File"),
	}
}

// demand records a part as unknown, unless it is known.
func (r reader) demand(known bool, at binding.Part) {
	if !known {
		r.unknown = append(r.unknown, at)
	}
}

// field returns the value of a field and the part that it is, and notes where it is written.
func (r reader) field(name string, t *ir.Type) (eval.Value, binding.Part) {
	place := binding.Part{Field: name, Index: noIndex}
	if r.key != nil {
		place = binding.Part{Field: "Flags", Key: *r.key, FlagField: name, Index: noIndex}
	}
	if s, ok := r.from.(*eval.Struct); ok && s.Field(name) != nil {
		r.places[place] = s.Field(name).At
	}
	return r.Field(r.from, name, t), place
}

// near returns where a text is written. For one that comes from another declaration, such as a constant, it returns where it is used.
func near(text, use ir.Loc) ir.Loc {
	if use.Valid() && text.Decl != use.Decl {
		return use
	}
	return text
}

func (r reader) text(name string) string {
	v, place := r.field(name, nil)
	text := r.Name(v)
	r.demand(text.Known, place)
	return text.Text
}

func (r reader) texts(name string) (texts []string) {
	v, list := r.field(name, nil)
	items, known := r.Exact(v)
	for i, item := range items {
		text, place := r.Name(item), list
		place.Index = i
		r.places[place], known, texts = near(text.At, r.places[list]), known && text.Known, append(texts, text.Text)
	}
	r.demand(known, list)
	return texts
}

func (r reader) truth(name string) bool {
	v, place := r.field(name, ir.Basic(reflect.Bool))
	holds, decided := r.Decide(r.Truth(v))
	r.demand(decided, place)
	return holds
}

// function reports whether a function field is set. Which function it is does not matter.
func (r reader) function(name string) bool {
	v, _ := r.field(name, nil)
	r.functions = append(r.functions, v)
	return v != eval.Nil{}
}
