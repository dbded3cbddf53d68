package opschema

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
)

// TypeSystem answers questions about Go types, which it represents as T.
type TypeSystem[T any] interface {
	Describe(t T) Type[T]
	// Field returns field i of a struct.
	Field(t T, i int) Field[T]
	// Enum calls the type's Enum method, and returns the JSON form of what it lists.
	// The error is [ErrUnknown] when only a run of the program can tell.
	Enum(t T) ([]any, error)
	Identical(a, b T) bool
	// String spells a type for a message.
	String(t T) string
}

// Type is what inference needs to know of a Go type.
type Type[T any] struct {
	Kind      reflect.Kind // Invalid when the type is not known
	Pkg, Name string       // the import path and the name of a named type
	Elem, Key T
	Len       int // an array's length, or the number of a struct's fields or an interface's methods
	Methods   Methods
}

// Methods says which of the methods that change a schema a type has, on itself or on its pointer.
type Methods struct {
	MarshalText, UnmarshalText, MarshalJSON, UnmarshalJSON bool
	// Enum is a method of that name that takes nothing and returns a slice.
	Enum bool
}

// Field is a field of a struct.
type Field[T any] struct {
	Name               string
	Type               T
	Tag                reflect.StructTag
	Exported, Embedded bool
	Index              []int // as in reflect.StructField
	// Origin is the type system's own note of where the field is declared. It is handed on, and never read.
	Origin any
}

// Role says whether a type is an operation's input or its result.
type Role string

// The roles.
const (
	Input  Role = "input"
	Result Role = "result"
)

// Infer returns the schema of an operation's input or result, and what is wrong with its type.
// The pointers around the whole type make no difference.
func Infer[T any](types TypeSystem[T], t T, role Role, operation string) (*Schema, Defects) {
	in := inference[T]{types: types, role: role, operation: operation}
	t, about, _ := in.base(t)
	s := in.element(t, about)
	if role == Input && s == anything && about.Len == 0 {
		s = anyObject
	}
	if role == Input && !s.Unknown && s.Types&Object == 0 {
		in.defects = append(in.defects, Defect{Kind: BadType, Message: fmt.Sprintf(
			"the input of operation %q is %s, which is not a JSON object; use a struct", operation, types.String(t))})
	}
	return s, in.defects
}

type inference[T any] struct {
	types     TypeSystem[T]
	role      Role
	operation string
	defects   Defects

	field  Field[T] // the innermost one, which defects are about
	active []T      // the named types that are being inferred, outermost first
	done   map[string][]inferred[T]
}

// inferred remembers a named type's schema, so that types which use each other many times over take linear time.
type inferred[T any] struct {
	t      T
	schema *Schema
}

// The schemas that every inference shares.
var (
	anything  = &Schema{}
	never     = &Schema{Never: true}
	unknown   = &Schema{Unknown: true}
	anyObject = &Schema{Types: Object}
	text      = &Schema{Types: String, Form: Text}

	integer  = &Schema{Types: Integer}
	unsigned = &Schema{Types: Integer, Bounds: []Bound{{"minimum", "0"}}}
	number   = &Schema{Types: Number}

	byKind = [reflect.UnsafePointer + 1]*Schema{
		reflect.Invalid: unknown, reflect.Interface: anything, reflect.Bool: {Types: Boolean}, reflect.String: {Types: String},
		reflect.Float32: number, reflect.Float64: number, reflect.Int: integer, reflect.Int64: integer,
		reflect.Uint: unsigned, reflect.Uint64: unsigned, reflect.Uintptr: unsigned,
		reflect.Int8: between("-128", "127"), reflect.Int16: between("-32768", "32767"), reflect.Int32: between("-2147483648", "2147483647"),
		reflect.Uint8: between("0", "255"), reflect.Uint16: between("0", "65535"), reflect.Uint32: between("0", "4294967295"),
	}

	// byName has the standard types whose JSON form neither their structure nor their text methods tell.
	byName = map[[2]string]*Schema{
		// JSON Schema's format "duration" means ISO 8601, and clients check it, so a pattern says what a duration is.
		{"time", "Duration"}:                {Types: String, Form: Duration, Pattern: durationPattern},
		{"time", "Time"}:                    {Types: String, Form: Time, Format: "date-time"},
		{"encoding/json", "Number"}:         number,
		{"encoding/json", "RawMessage"}:     anything,
		{"encoding/json/jsontext", "Value"}: anything, // what RawMessage is an alias of, from Go 1.27
		{"math/big", "Int"}:                 integer,
	}
)

func between(least, most json.Number) *Schema {
	return &Schema{Types: Integer, Bounds: []Bound{{"minimum", least}, {"maximum", most}}}
}

// base strips a type of its pointers.
func (in *inference[T]) base(t T) (_ T, about Type[T], pointer bool) {
	var named []T
	for about = in.types.Describe(t); about.Kind == reflect.Pointer; about = in.types.Describe(t) {
		if about.Name != "" {
			if in.among(named, t) { // type P *P has no end
				break
			}
			named = append(named, t)
		}
		t, pointer = about.Elem, true
	}
	return t, about, pointer
}

func (in *inference[T]) among(types []T, t T) bool {
	return slices.ContainsFunc(types, func(other T) bool { return in.types.Identical(other, t) })
}

func (in *inference[T]) schema(t T) *Schema {
	t, about, pointer := in.base(t)
	return orNull(in.element(t, about), pointer)
}

// orNull returns s or, for a pointer, a copy that also allows null.
func orNull(s *Schema, pointer bool) *Schema {
	if !pointer || s.Nullable() {
		return s
	}
	nullable := *s
	nullable.Types |= Null
	if s.Enum != nil {
		nullable.Enum = append(slices.Clip(s.Enum), nil)
	}
	return &nullable
}

// element infers the schema of a type that is no pointer.
func (in *inference[T]) element(t T, about Type[T]) *Schema {
	if about.Pkg == "" {
		return in.structure(t, about)
	}
	if s := byName[[2]string{about.Pkg, about.Name}]; s != nil {
		return s
	}
	for _, earlier := range in.done[about.Name] {
		if in.types.Identical(earlier.t, t) {
			return earlier.schema
		}
	}
	if in.among(in.active, t) {
		return in.badType("makes type %s contain itself", in.types.String(t))
	}
	in.active = append(in.active, t)
	s := in.structure(t, about)
	in.active = in.active[:len(in.active)-1]
	if about.Methods.Enum {
		s = in.enum(t, s)
	}
	if len(in.active) > 0 { // the outermost type cannot come again
		if in.done == nil {
			in.done = map[string][]inferred[T]{}
		}
		in.done[about.Name] = append(in.done[about.Name], inferred[T]{t, s})
	}
	return s
}

// structure infers a schema from how encoding/json treats a type of that kind and with those methods.
func (in *inference[T]) structure(t T, about Type[T]) *Schema {
	if in.isText(t, about) {
		return text
	}
	if s := byKind[about.Kind]; s != nil {
		return s
	}
	switch about.Kind {
	case reflect.Struct:
		s := &Schema{Types: Object, Additional: never, Properties: make([]Property, 0, about.Len)}
		keys := keys[T]{inference: in, t: t, object: s}
		keys.addFields(t, about, nil)
		s.Properties = slices.DeleteFunc(s.Properties, func(p Property) bool { return p.Schema == nil })
		return s
	case reflect.Array:
		length := json.Number(strconv.Itoa(about.Len))
		return &Schema{Types: Array, Items: in.schema(about.Elem), Bounds: []Bound{{"minItems", length}, {"maxItems", length}}}
	case reflect.Slice:
		return in.slice(about)
	case reflect.Map:
		if key := in.types.Describe(about.Key); key.Kind == reflect.String || key.Kind == reflect.Invalid || key.Methods.MarshalText {
			return &Schema{Types: Object, Additional: in.schema(about.Elem)}
		}
	}
	return in.badType("has the type %s, which has no JSON form", in.types.String(t))
}

// isText reports whether a type is a string in JSON because of its text methods.
func (in *inference[T]) isText(t T, about Type[T]) bool {
	asText, asJSON := about.Methods.UnmarshalText, about.Methods.UnmarshalJSON
	if in.role == Result {
		asText, asJSON = about.Methods.MarshalText, about.Methods.MarshalJSON
	}
	if !asText || about.Kind == reflect.Interface {
		return false
	}
	// encoding/json prefers a JSON method. On a struct that has fields to show, that is likely to keep it an object.
	for i := 0; asJSON && about.Kind == reflect.Struct && i < about.Len; i++ {
		if f := in.types.Field(t, i); f.Exported && !f.Embedded {
			return false
		}
	}
	return true
}

// slice lets a caller send null for a slice, and spares callers from getting it: a nil slice in a result is empty.
func (in *inference[T]) slice(about Type[T]) *Schema {
	s := &Schema{Types: Array, Items: in.schema(about.Elem)}
	if elem := in.types.Describe(about.Elem); elem.Kind == reflect.Uint8 && !elem.Methods.MarshalText && !elem.Methods.MarshalJSON && !about.Methods.MarshalJSON {
		if s.Form = Bytes; in.role == Result {
			s.Types, s.Items = String, nil
		}
	}
	if in.role == Input {
		s.Types |= Null
	}
	return s
}

// enum limits a type's schema to the values that its Enum method lists.
func (in *inference[T]) enum(t T, s *Schema) *Schema {
	if s.Type()&scalars == 0 {
		return s
	}
	limited := *s
	values, err := in.types.Enum(t)
	if err == nil {
		limited.Enum, err = choices(values, s)
	}
	if limited.UnknownEnum = errors.Is(err, ErrUnknown); err != nil && !limited.UnknownEnum {
		return in.badType("has the type %s, whose Enum method cannot be used: %v", in.types.String(t), err)
	}
	return &limited
}

// defect records something that is wrong with the current field.
func (in *inference[T]) defect(kind DefectKind, usable bool, format string, args ...any) {
	message := fmt.Sprintf("in the %s of operation %q, field %s: %s", in.role, in.operation, in.field.Name, fmt.Sprintf(format, args...))
	in.defects = append(in.defects, Defect{Kind: kind, Message: message, Origin: in.field.Origin, Usable: usable})
}

// badType records that the current field's type has no schema, and returns one that leads to no further defect.
func (in *inference[T]) badType(format string, args ...any) *Schema {
	subject := "it"
	if in.field.Name != "" {
		subject = "field " + in.field.Name
	}
	message := fmt.Sprintf("the %s of operation %q has no schema: %s %s", in.role, in.operation, subject, fmt.Sprintf(format, args...))
	in.defects = append(in.defects, Defect{Kind: BadType, Message: message, Origin: in.field.Origin})
	return unknown
}
