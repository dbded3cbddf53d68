package ir

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Type describes a Go type. A named type holds only its name, kind and type arguments:
// its structure is a separate Shape declaration, carried only where something inspects it.
type Type struct {
	Kind    reflect.Kind // Invalid for a type parameter, or when not known
	Name    string       // "import/path.Name" of a named type
	N       int32        // an array's length; a type parameter's index, from 1; an interface's method count; how many unexported fields without a tag a struct's Fields lack
	Elem    *Type
	Key     *Type
	Args    []*Type // a named type's type arguments; a function's parameters
	Results []*Type
	Fields  []StructField // of an interface that is asserted or is a type argument: the names of its methods
}

// StructField is one field of a struct type.
type StructField struct {
	Name     string
	Type     *Type
	Tag      reflect.StructTag
	Embedded bool
	Pos      Pos
}

// Basic returns the predeclared type of a kind.
func Basic(kind reflect.Kind) *Type { return &basics[kind] }

var basics = func() (all [reflect.UnsafePointer + 1]Type) {
	for kind := range all {
		all[kind].Kind = reflect.Kind(kind)
	}
	return all
}()

// PointerTo returns the type *t.
func PointerTo(t *Type) *Type { return &Type{Kind: reflect.Pointer, Elem: t} }

// Base returns t without its unnamed pointers.
func (t *Type) Base() *Type {
	for t.Kind == reflect.Pointer && t.Elem != nil {
		t = t.Elem
	}
	return t
}

// IsAny reports whether t is the unnamed empty interface.
func (t *Type) IsAny() bool { return t.Kind == reflect.Interface && t.Name == "" && t.N == 0 }

// Subst replaces type parameters by args. One without an argument becomes an unknown type.
func (t *Type) Subst(args []*Type) *Type {
	if !t.generic() {
		return t
	}
	if t.Kind == reflect.Invalid && t.N > 0 {
		if int(t.N) <= len(args) {
			return args[t.N-1]
		}
		return Basic(reflect.Invalid)
	}
	all := func(types []*Type) []*Type {
		types = slices.Clone(types)
		for i := range types {
			types[i] = types[i].Subst(args)
		}
		return types
	}
	out := *t
	out.Elem, out.Key, out.Args, out.Results = t.Elem.Subst(args), t.Key.Subst(args), all(t.Args), all(t.Results)
	out.Fields = slices.Clone(t.Fields)
	for i := range out.Fields {
		out.Fields[i].Type = out.Fields[i].Type.Subst(args)
	}
	return &out
}

func (t *Type) generic() bool {
	return t.contains(func(t *Type) bool { return t.Kind == reflect.Invalid && t.N > 0 })
}

// Known reports whether no part of t is unknown.
func (t *Type) Known() bool {
	return t != nil && !t.contains(func(t *Type) bool { return t.Kind == reflect.Invalid })
}

func (t *Type) contains(match func(*Type) bool) bool {
	if t == nil {
		return false
	}
	if match(t) || t.Elem.contains(match) || t.Key.contains(match) {
		return true
	}
	in := func(t *Type) bool { return t.contains(match) }
	return slices.ContainsFunc(t.Args, in) || slices.ContainsFunc(t.Results, in) ||
		slices.ContainsFunc(t.Fields, func(f StructField) bool { return in(f.Type) })
}

// Identical reports whether t and u are the same type.
func (t *Type) Identical(u *Type) bool {
	if t == nil || u == nil || t == u {
		return t == u
	}
	return t.Kind == u.Kind && t.Name == u.Name && t.N == u.N && t.Elem.Identical(u.Elem) && t.Key.Identical(u.Key) &&
		slices.EqualFunc(t.Args, u.Args, (*Type).Identical) && slices.EqualFunc(t.Results, u.Results, (*Type).Identical) &&
		(t.Kind == reflect.Interface || slices.EqualFunc(t.Fields, u.Fields, func(f, g StructField) bool {
			return f.Name == g.Name && f.Tag == g.Tag && f.Type.Identical(g.Type)
		}))
}

// PkgPath is the import path of a named type's package.
func (t *Type) PkgPath() string { return t.Name[:max(0, strings.LastIndexByte(t.Name, '.'))] }

// ShortName is a named type's name as declared.
func (t *Type) ShortName() string {
	name, _, _ := strings.Cut(t.Name[strings.LastIndexByte(t.Name, '.')+1:], LocalMark)
	return name
}

// LocalMark parts the name of a type declared in a function from what makes that name unique.
const LocalMark = "·"

// String spells t for a message, with packages by their last element.
func (t *Type) String() string {
	switch {
	case t.Name != "":
		if path := t.PkgPath(); path != "" {
			return path[strings.LastIndexByte(path, '/')+1:] + "." + t.ShortName()
		}
		return t.Name
	case t.IsAny():
		return "any"
	}
	switch t.Kind {
	case reflect.Pointer:
		return "*" + t.Elem.String()
	case reflect.Slice:
		return "[]" + t.Elem.String()
	case reflect.Array:
		return "[" + strconv.Itoa(int(t.N)) + "]" + t.Elem.String()
	case reflect.Map:
		return "map[" + t.Key.String() + "]" + t.Elem.String()
	}
	return t.Kind.String()
}
