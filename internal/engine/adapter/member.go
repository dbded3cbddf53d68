package adapter

import (
	"cmp"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/opvet/opvet/internal/engine/eval"
	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
	"github.com/opvet/opvet/model"
)

// Member is a struct whose tags declare flags to a library, or a field of one.
type Member struct {
	ir.StructField
	Ptr *eval.Ptr
	At  ir.Loc

	env     *Env
	within  *ir.Decl // the declaration that spells Type out, if it has no name
	outer   *Member
	aside   bool // Ptr only stands in for the program's variable
	structs *int // how many have been read so far
}

// Reflection returns the start of a walk through structs. See Member.Structs.
func (e *Env) Reflection() Member {
	return Member{env: e, At: e.Here().Site(), structs: new(int)}
}

// Structs calls f with each struct that the interface value v may hold or point to, as a part of m.
// It reports whether all of them are known.
func (m Member) Structs(v eval.Value, f func(Member)) (known bool) {
	e, known := m.env, true
	e.Do(v, func(v eval.Value) {
		box, ok := v.(*eval.Box)
		if !ok {
			known = known && v == eval.Nil{}
			return
		}
		s := m
		s.Type, s.within = box.Type.Base(), nil
		if s.Ptr, ok = box.Value.(*eval.Ptr); !ok {
			value := box.Value
			if box.Type.Kind == reflect.Pointer {
				value = e.Load(value)
			}
			s.Ptr, s.aside = e.NewPtr(value), true
			e.Escape(box.Value)
		}
		// Positions in a type without a name are relative to the file that made the value.
		if value, ok := s.Value().(*eval.Struct); ok && s.Type.Name == "" && value.Type.Identical(s.Type) {
			s.Type, s.within = value.Type, value.At.Decl
		}
		f(s)
	})
	return known
}

// Fields returns the exported and the embedded fields of a struct. They are not known
// for one that holds itself, nor once too many structs have been read.
func (m Member) Fields() (fields []Member, known bool) {
	shape, decl := m.env.Shape(m.Type)
	if *m.structs++; shape == nil || *m.structs > limit.Repeats.Value {
		return nil, false
	}
	for outer := m.outer; outer != nil; outer = outer.outer {
		if outer.Type.Identical(m.Type) {
			return nil, false
		}
	}
	for _, sf := range shape.Fields {
		if f := m; sf.Embedded || token.IsExported(sf.Name) {
			f.StructField, f.Ptr, f.within, f.outer = sf, m.env.FieldPointer(m.Ptr, sf.Name, sf.Type), cmp.Or(decl, m.within), &m
			if at := (ir.Loc{Decl: f.within, Pos: sf.Pos}); at.Valid() && f.within.File != "" {
				f.At = at
			}
			fields = append(fields, f)
		}
	}
	return fields, true
}

// Value returns what the member holds now.
func (m Member) Value() eval.Value { return m.env.Load(m.Ptr) }

// Text returns text as written in the member's tag.
func (m Member) Text(text string) model.Name {
	return model.Name{Text: text, Known: true, Place: model.Place{At: m.At, Trace: m.env.Trace}}
}

// Texts is Text for several.
func (m Member) Texts(texts ...string) (names []model.Name) {
	for _, text := range texts {
		names = append(names, m.Text(text))
	}
	return names
}

// Target returns the struct that the member is or points to. The library makes one for a nil pointer, or with anew for any.
func (m Member) Target(anew bool) Member {
	e, old := m.env, m.Value()
	if m.Type.Kind != reflect.Pointer || m.Type.Elem == nil {
		return m
	}
	m.Type = m.Type.Elem
	ptr, set := old.(*eval.Ptr)
	if !set || anew {
		ptr = e.NewPtr(eval.Zero(m.Type))
		switch {
		case anew:
			e.Store(m.Ptr, ptr)
		case old == eval.Nil{}: // it may find that it has no need of it
			e.Under(e.Logic.Atom(logic.Lost), func() { e.Store(m.Ptr, ptr) })
		default:
			m.aside = true
			e.Escape(m.Ptr)
		}
	}
	m.Ptr = ptr
	return m
}

// Bind tells that the command line sets the member, through flag if that is not nil. A flag is watched if setting it
// does nothing else: its type has no code of its own, and it holds nothing that the program may have another way to.
func (m Member) Bind(flag *model.Flag) {
	e, old := m.env, m.Value()
	_, isMap := old.(*eval.Map)
	if flag != nil && !m.aside && FlagType(m.Type.Base()) != "" && (old == eval.Nil{} || m.Type.Kind != reflect.Pointer && !isMap) {
		e.BindFlag(flag, m.Ptr)
	} else {
		e.Bind(m.Ptr)
	}
}

// Methods returns those of the member that have one of the names, of which one that ends in * stands for all that begin so.
// If they are not known it returns the member itself, as they may do anything with that.
func (m Member) Methods(names ...string) (methods []eval.Value) {
	e, t := m.env, m.Type.Base()
	if t.Name == "" || FlagType(t) != "" {
		return nil
	}
	self, set := &eval.Box{Type: ir.PointerTo(t), Value: m.Ptr}, e.Program.Decl(ir.MethodsOf(t.Name))
	if set == nil {
		return []eval.Value{self}
	}
	for _, own := range set.Code().Kids {
		if own.Op == ir.Invoke && slices.ContainsFunc(names, func(name string) bool {
			prefix, isPrefix := strings.CutSuffix(name, "*")
			return isPrefix && strings.HasPrefix(own.S, prefix)
		}) {
			names = append(slices.Clip(names), own.S)
		}
	}
	for _, name := range names {
		if fn, ok := e.Method(self, name).(*eval.Func); ok && !strings.HasPrefix(fn.Sym, "?") {
			methods = append(methods, fn)
		}
	}
	return methods
}

// Tags holds the values of each key of a struct tag, in which a key may come several times.
type Tags map[string][]string

// Has reports whether the tag has a key, if only with an empty value.
func (t Tags) Has(key string) bool { return len(t[key]) > 0 }

// First returns the first value of the first of the keys that has one which is not empty.
func (t Tags) First(keys ...string) string {
	for _, key := range keys {
		if t.Has(key) && t[key][0] != "" {
			return t[key][0]
		}
	}
	return ""
}

// Last returns the last value of a key.
func (t Tags) Last(key string) string {
	if !t.Has(key) {
		return ""
	}
	return t[key][len(t[key])-1]
}

// Tags returns the member's tag, which has Go's usual form.
func (m Member) Tags() Tags { return SplitTag(string(m.Tag), ' ', ':', '"') }

// SplitTag cuts text into items at each separator outside quotes, and each item at its first assign.
func SplitTag(text string, separator, assign, quote byte) Tags {
	t := Tags{}
	var item strings.Builder
	flush := func() {
		key, value, _ := strings.Cut(item.String(), string(assign))
		if unquoted, err := strconv.Unquote(`"` + value + `"`); err == nil && quote == '"' {
			value = unquoted
		}
		t[key] = append(t[key], value)
		item.Reset()
	}
	quoted := false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == separator && !quoted:
			flush()
		case b == '\\' && i+1 < len(text) && text[i+1] == quote:
			if i++; quote == '"' {
				item.WriteByte(b)
			}
			item.WriteByte(quote)
		case b == quote:
			quoted = !quoted
		default:
			item.WriteByte(b)
		}
	}
	flush()
	return t
}
