package core

import (
	"reflect"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/opvet/opvet/internal/opspec/optag"
	"github.com/opvet/opvet/internal/opspec/shape"
)

// quickShape gives the shape that inferring a struct would, without building its schema.
//
// A program mounts every command at every start and runs one, and a schema takes most of the memory and time of a
// mount. The fields' types recur, though, so the library is asked once for each and only the struct's own level
// is put together here. For anything unusual or faulty it returns nil, and inference has the word.
func quickShape(t reflect.Type) *shape.Shape {
	if t = element(t); t.Kind() != reflect.Struct {
		return nil
	}
	s := &shape.Shape{Types: onlyType("object"), Additional: never, Properties: make([]shape.Property, 0, t.NumField())}
	for f := range visibleFields(t) {
		name := jsonName(f)
		if name == "" {
			continue
		}
		field := fieldShape(f)
		if field == nil || s.Property(name) != nil {
			return nil
		}
		description, described := f.Tag.Lookup("jsonschema")
		if word, _, _ := strings.Cut(description, " "); described && (description == "" || strings.Contains(word, "=")) {
			return nil
		}
		required := true
		_, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		for option := range strings.SplitSeq(options, ",") {
			required = required && option != "omitempty" && option != "omitzero"
		}
		s.Properties = append(s.Properties, shape.Property{Name: name, Description: description, Required: required, Shape: field})
	}
	if len(s.Properties) == 0 {
		return nil // it may be a type such as time.Time, which is no object
	}
	return s
}

func fieldShape(f reflect.StructField) *shape.Shape {
	inferred := inferField(f.Type)
	if inferred == nil {
		return nil
	}
	keywords, fault := optag.Read(string(f.Tag), inferred.tagType)
	if fault != nil {
		return nil
	}
	if keywords == nil {
		return inferred.shape
	}
	copies := scratch.Get().(*[2]jsonschema.Schema)
	defer scratch.Put(copies)
	s, items := &copies[0], &copies[1]
	*s = *inferred.schema
	if s.Items != nil {
		*items, s.Items = *s.Items, items
	}
	for _, k := range keywords {
		set(s, k)
	}
	return shapeOf(s, nil)
}

// scratch holds room for a field's schema and that of its items, which are large and needed only for a moment.
var scratch = sync.Pool{New: func() any { return new([2]jsonschema.Schema) }}

// fieldType is what is inferred for a type, before the tags of a field that has it. It is never changed.
type fieldType struct {
	schema  *jsonschema.Schema
	shape   *shape.Shape
	tagType optag.Type
}

var fieldTypes sync.Map // from reflect.Type to *fieldType

func inferField(t reflect.Type) *fieldType {
	if known, ok := fieldTypes.Load(t); ok {
		return known.(*fieldType)
	}
	s, err := jsonschema.ForType(t, &jsonschema.ForOptions{})
	if err == nil {
		_, err = applyTags(s, t)
	}
	if err != nil {
		return nil
	}
	inferred := &fieldType{s, shapeOf(s, nil), tagType(s)}
	fieldTypes.Store(t, inferred)
	return inferred
}
