package eval

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"

	"github.com/opvet/opvet/internal/engine/ir"
	"github.com/opvet/opvet/internal/engine/limit"
	"github.com/opvet/opvet/internal/engine/logic"
)

// Value is what the evaluator knows of a Go value. Values are immutable; only Cells change.
type Value interface{ value() }

// Host marks a type of another package as a Value. Such a type takes part in operations by
// implementing Fielder, Indexer and their like, and is unknown to all others.
type Host struct{}

// Const is a string, a byte slice with known text, or a number.
type Const struct {
	Text   string
	Number bool
	At     ir.Loc   // where it is written
	Form   ir.Flags // ir.Literal or ir.Raw, while it is exactly the literal at At
	// Soft text is good for a name but decides no comparison: the linker or unseen code may replace it.
	Soft bool
	// Computed text is derived from what is written at At.
	Computed bool
}

// Bool is true under its guard.
type Bool logic.Guard

// Nil is a nil pointer, slice, map, function or interface.
type Nil struct{}

// Struct is a struct value. A field that is not listed is zero, or that of Rest.
type Struct struct {
	Type   *ir.Type
	Fields []Field
	Rest   *Unknown
	Tag    Tag // of a library's type; copies share it
	At     ir.Loc
}

// Field is a field's value, and where it was set.
type Field struct {
	Name  string
	Value Value
	At    ir.Loc
}

// Ptr points to a variable, or through Path to a field of it.
type Ptr struct {
	Cell *Cell
	Path []string
}

// Box is an interface value that is not nil.
type Box struct {
	Type  *ir.Type
	Value Value
}

// Tuple is the results of a call.
type Tuple []Value

// Choice is one of several values. The guards exclude each other.
type Choice struct{ Alts []Alt }

// Alt is a value and the condition under which it is the one.
type Alt struct {
	When  logic.Guard
	Value Value
}

// Func is a declared function or method, perhaps with its receiver.
type Func struct {
	Sym   string
	Types []*ir.Type
	Recv  Value

	target *target // once it is resolved
}

// Closure is a function literal.
type Closure struct {
	decl            *ir.Decl
	code            *ir.Node
	types           []*ir.Type
	captured        []*Cell
	adopted, called bool
	scheduledIn     *region // where it was last scheduled as a callback
}

// Native is a function value made by an adapter.
type Native struct {
	Run   Intrinsic
	Holds []Value // what escapes with it
}

// Unknown is a value that is not known. It remembers what was asked of it, so that asking again
// gives the same answer.
//
// It is lost, unless Free made it or the value that it is derived from: it may well be fixed, and
// only the evaluator cannot tell.
type Unknown struct {
	NonZero bool
	// Prefix is how a string is known to begin, or nil.
	Prefix *Const
	// Watcher, if set, is told what the program does with the value and its parts.
	Watcher Watcher

	free   bool
	cutoff *limit.Cutoff // what made it unknown, if a limit did

	sticky     bool        // the command line may overwrite the variable at any time
	counts     bool        // it is a length, and so not negative
	askedZero  bool        // zero is set
	zero       logic.Guard // it is zero, which is all that is asked of most
	other      logic.Guard // it equals one of the constants asked so far
	slot       int32       // it is the index of the slice item at slot-1
	equals     []equality
	thresholds []threshold // in order
	parts      map[string]*Unknown
	target     *Cell
	lenOf      *Slice // it is the length of this slice
	list       *List  // it is this list, or its length
}

// An equality is when an unknown value equals the constant that has a key.
type equality struct {
	key  string
	when logic.Guard
}

// Watcher follows an unknown value through the program.
type Watcher interface {
	// Compared tells that the value is compared with other, or looked up in it, in the function at at.
	Compared(other Value, at ir.Loc)
	// Passed tells that it is handed to a function that is not followed.
	Passed(sym string)
}

// absent fills the entry of a key that a map does not hold.
type absent struct{}

func (Host) value()     {}
func (*Const) value()   {}
func (Bool) value()     {}
func (Nil) value()      {}
func (*Struct) value()  {}
func (*Ptr) value()     {}
func (*Box) value()     {}
func (Tuple) value()    {}
func (*Choice) value()  {}
func (*Func) value()    {}
func (*Closure) value() {}
func (*Native) value()  {}
func (*Unknown) value() {}
func (*Slice) value()   {}
func (*Map) value()     {}
func (absent) value()   {}

// Free returns a value that the user's input or the environment gives, and that can really be anything.
func Free() *Unknown { return &Unknown{free: true} }

// Lost returns a value that the evaluator cannot tell.
func Lost() *Unknown { return new(Unknown) }

// String returns a string that is written nowhere.
func String(text string) *Const { return &Const{Text: text} }

// Int returns a number that is written nowhere.
func Int(n int) *Const { return &Const{Text: strconv.Itoa(n), Number: true} }

// Truth returns a known bool.
func Truth(b bool) Bool { return Bool(logic.Of(b)) }

// Derive returns text that was computed from c, and so counts as written where c is.
func (c *Const) Derive(text string) *Const {
	return &Const{Text: text, At: c.At, Soft: c.Soft, Computed: true}
}

// Unbox returns the value inside an interface value, or else v.
func Unbox(v Value) Value {
	if box, ok := v.(*Box); ok {
		return box.Value
	}
	return v
}

// Text returns the string that v is, if it is known.
func Text(v Value) (*Const, bool) {
	c, ok := Unbox(v).(*Const)
	return c, ok && !c.Number
}

// Integer returns the integer that v is, if it is known.
func Integer(v Value) (int, bool) {
	c, ok := Unbox(v).(*Const)
	if !ok || !c.Number {
		return 0, false
	}
	n, err := strconv.Atoi(c.Text)
	return n, err == nil
}

// Field returns the field that was set under name, or nil.
func (s *Struct) Field(name string) *Field {
	for i := range s.Fields {
		if s.Fields[i].Name == name {
			return &s.Fields[i]
		}
	}
	return nil
}

// With returns a copy of s with one field set.
func (s *Struct) With(field Field) *Struct {
	out := *s
	out.Fields = append(make([]Field, 0, len(s.Fields)+1), s.Fields...)
	if f := out.Field(field.Name); f != nil {
		*f = field
	} else {
		out.Fields = append(out.Fields, field)
	}
	return &out
}

// Adopt tells that an adapter evaluates the function fn, so that it need not be when it escapes.
func Adopt(fn Value) {
	if c, ok := fn.(*Closure); ok {
		c.adopted = true
	}
}

// Same reports whether both point to the same place.
func (p *Ptr) Same(q *Ptr) bool { return p.Cell == q.Cell && slices.Equal(p.Path, q.Path) }

// Foreign reports whether p is a pointer that is not known, and so may be the same as any other.
func (p *Ptr) Foreign() bool { return p.Cell.foreign }

// Field returns a pointer to a field of what p points to.
func (p *Ptr) Field(name string) *Ptr { return &Ptr{p.Cell, append(slices.Clip(p.Path), name)} }

func (u *Unknown) part(name string) *Unknown {
	if u.parts[name] == nil {
		if u.parts == nil {
			u.parts = map[string]*Unknown{}
		}
		u.parts[name] = u.derive()
	}
	return u.parts[name]
}

// derive returns a new unknown value that has the same origin as u.
func (u *Unknown) derive() *Unknown {
	u.blur()
	return &Unknown{free: u.free, cutoff: u.cutoff, Watcher: u.Watcher}
}

func (u *Unknown) kind() logic.Kind {
	if u.free {
		return logic.Free
	}
	return logic.Lost
}

var (
	emptyString = String("")
	zeroNumber  = Int(0)
)

// Zero returns the zero value of t.
func Zero(t *ir.Type) Value {
	switch kind := t.Kind; {
	case kind == reflect.Bool:
		return Truth(false)
	case kind == reflect.String:
		return emptyString
	case kind >= reflect.Int && kind <= reflect.Float64:
		return zeroNumber
	case kind == reflect.Struct:
		return &Struct{Type: t}
	case kind == reflect.Invalid || kind <= reflect.Array:
		return Lost()
	}
	return Nil{}
}

// derived returns the unknown result of a pure operation. It is free if the operands are free values and
// constants, and not only constants.
func derived(operands ...Value) *Unknown {
	out, lost := new(Unknown), false
	for _, v := range operands {
		switch v := Unbox(v).(type) {
		case *Unknown:
			v.blur()
			out.free, lost = out.free || v.free, lost || !v.free
			out.cutoff = cmp.Or(out.cutoff, v.cutoff)
		case *Const:
			lost = lost || v.Soft
		default:
			lost = true
		}
	}
	out.free = out.free && !lost
	return out
}

// partOf returns an unknown part of v: an item, or a slice of its items.
func partOf(v Value) *Unknown {
	if u, ok := Unbox(v).(*Unknown); ok {
		return u.derive()
	}
	return Lost()
}
