package core

import (
	"encoding"
	"encoding/json"
	"reflect"
	"sync"

	"github.com/opvet/opvet/internal/opspec/opschema"
)

// runtimeTypes is the running program's types as an opschema.TypeSystem.
type runtimeTypes struct{}

func (runtimeTypes) Describe(t reflect.Type) opschema.Type[reflect.Type] {
	about := opschema.Type[reflect.Type]{Kind: t.Kind(), Pkg: t.PkgPath()}
	switch about.Kind {
	case reflect.Pointer, reflect.Slice:
		about.Elem = t.Elem()
	case reflect.Array:
		about.Elem, about.Len = t.Elem(), t.Len()
	case reflect.Map:
		about.Key, about.Elem = t.Key(), t.Elem()
	case reflect.Struct:
		about.Len = t.NumField()
	case reflect.Interface:
		about.Len = t.NumMethod()
	}
	if about.Pkg != "" {
		about.Name, about.Methods = t.Name(), methodsOf(t)
	}
	return about
}

func methodsOf(t reflect.Type) opschema.Methods {
	pointer := reflect.PointerTo(t)
	if pointer.NumMethod() == 0 {
		return opschema.Methods{}
	}
	enum := reflect.Zero(pointer).MethodByName("Enum")
	return opschema.Methods{
		MarshalText:   pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()),
		UnmarshalText: pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()),
		MarshalJSON:   pointer.Implements(reflect.TypeFor[json.Marshaler]()),
		UnmarshalJSON: pointer.Implements(reflect.TypeFor[json.Unmarshaler]()),
		Enum:          enum.IsValid() && enum.Type().NumIn() == 0 && enum.Type().NumOut() == 1 && enum.Type().Out(0).Kind() == reflect.Slice,
	}
}

func (runtimeTypes) Field(t reflect.Type, i int) opschema.Field[reflect.Type] {
	f := t.Field(i)
	return opschema.Field[reflect.Type]{Name: f.Name, Type: f.Type, Tag: f.Tag, Exported: f.IsExported(), Embedded: f.Anonymous, Index: f.Index}
}

var enums sync.Map // from a reflect.Type to its values, which many operations may ask for

func (runtimeTypes) Enum(t reflect.Type) ([]any, error) {
	if known, ok := enums.Load(t); ok {
		return known.([]any), nil
	}
	list := reflect.New(t).MethodByName("Enum").Call(nil)[0]
	values := make([]any, list.Len())
	for i := range values {
		var err error
		if values[i], err = ValueOf(list.Index(i).Addr().Interface()); err != nil {
			return nil, err
		}
	}
	enums.Store(t, values)
	return values, nil
}

func (runtimeTypes) Identical(a, b reflect.Type) bool { return a == b }

func (runtimeTypes) String(t reflect.Type) string { return t.String() }
