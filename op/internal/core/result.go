package core

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"reflect"

	"github.com/opvet/opvet/internal/json/payload"
	"github.com/opvet/opvet/internal/opspec/opschema"
)

// Result is what an operation gave.
type Result[Out any] struct {
	Value Out
	JSON  json.RawMessage // valid against the result's schema

	schema  *opschema.Schema
	decoded any // JSON, as a value
}

// newResult encodes and validates what an operation gave. The schema is nil if it declares none.
func newResult[Out any](s *opschema.Schema, out Out) (r Result[Out], err error) {
	if v := reflect.ValueOf(&out).Elem(); v.Kind() == reflect.Pointer && v.IsNil() {
		v.Set(reflect.New(v.Type().Elem())) // the schema is that of the element
	}
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(&out); err != nil { // through a pointer, so that methods with a pointer receiver count
		return r, err
	}
	encoded := b.Bytes()[:b.Len()-1]
	decoded, faults := payload.Decode(encoded)
	if faults != nil {
		return r, faults
	}
	decoded, changed := s.FromGo(decoded)
	if faults := s.Check(decoded); faults != nil {
		return r, faults
	}
	if changed {
		encoded = s.Write(encoded[:0], decoded, nil)
	}
	return Result[Out]{out, encoded, s, decoded}, nil
}

// Absent reports whether an operation that declares no result gave none.
func (r *Result[Out]) Absent() bool { return any(r.Value) == nil }

// Text returns the result as a tool shows it to a model: the document that it renders, or else its JSON.
func (r *Result[Out]) Text() ([]byte, error) {
	document, _, err := r.render()
	if len(document) == 0 && !r.Absent() {
		document = r.JSON
	}
	return document, err
}

// Printed returns the result as a command shows it to a person: the document that it renders, or else
// a table, or else its JSON. Unless that is empty, it ends in a newline.
func (r *Result[Out]) Printed() ([]byte, error) {
	document, rendered, err := r.render()
	switch {
	case err != nil || r.Absent() || rendered && len(document) == 0:
		return nil, err
	case rendered:
		return append(bytes.TrimSuffix(document, []byte("\n")), '\n'), nil
	}
	if record, rows := records(r.schema, r.decoded); record != nil {
		return table(record, rows), nil
	}
	return r.Indented(), nil
}

// Indented returns the result's JSON with indentation and a final newline.
func (r *Result[Out]) Indented() []byte {
	var b bytes.Buffer
	_ = json.Indent(&b, r.JSON, "", "  ") // it is valid
	return append(b.Bytes(), '\n')
}

// render calls the result's Render method, and reports whether it has one.
func (r *Result[Out]) render() (document []byte, ok bool, err error) {
	type renderer interface{ Render(io.Writer) error }
	doc, ok := any(r.Value).(renderer)
	if !ok {
		if doc, ok = any(&r.Value).(renderer); !ok {
			return nil, false, nil
		}
	}
	var b bytes.Buffer
	if err := Checked(doc.Render(&b)); err != nil {
		return nil, true, fmt.Errorf("rendering the result: %w", err)
	}
	return b.Bytes(), true, nil
}
