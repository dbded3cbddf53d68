// Package validate checks JSON payloads against a JSON Schema.
//
// It reads nothing but the bytes it is given: no file and no address, whatever a $ref says.
// A schema without $schema is draft 2020-12, where format is an annotation and is not checked.
package validate

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/opvet/opvet/internal/json/payload"
)

// Payloads and their faults are those of package payload.
type (
	// Fault is [payload.Fault].
	Fault = payload.Fault
	// Faults is [payload.Faults].
	Faults = payload.Faults
)

// Limit is [payload.Limit].
const Limit = payload.Limit

// Decode is [payload.Decode].
func Decode(text []byte) (any, Faults) { return payload.Decode(text) }

// Pointer is [payload.Pointer].
func Pointer(path ...string) string { return payload.Pointer(path...) }

// base is the address that a document gets. It has a path so that relative references resolve to other addresses.
const base = "opvet:///document"

// Schema is a compiled schema. It is safe for concurrent use.
type Schema struct {
	compiled   *jsonschema.Schema
	references int  // how many the schema has
	backtracks bool // some pattern may need the backtracking engine

	mutex sync.Mutex // guards run, which only references and backtracking need
	run   run
}

// Compile compiles the schema that stands at a JSON pointer in a JSON document; "" is the whole document.
// References such as #/components/schemas/Job resolve from the document's root.
func Compile(document []byte, pointer string) (*Schema, error) {
	root, err := jsonschema.UnmarshalJSON(bytes.NewReader(document))
	if err != nil {
		return nil, fmt.Errorf("the schema is not JSON: %w", err)
	}
	return CompileValue(root, pointer)
}

// CompileValue is [Compile] for a document that encoding/json has already decoded into an interface value.
func CompileValue(document any, pointer string) (*Schema, error) {
	c := jsonschema.NewCompiler()
	c.DefaultDraft(jsonschema.Draft2020)
	c.UseLoader(jsonschema.SchemeURLLoader{}) // the default one reads files
	s := &Schema{}
	c.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) {
		p, err := CompilePattern(source)
		if err != nil {
			return nil, err
		}
		if s.compiled == nil && p.backtracking != nil { // later calls only check a value of the format "regex"
			s.backtracks = true
		}
		return &timedPattern{p, s}, nil
	})
	if err := c.AddResource(base, document); err != nil {
		return nil, compileError(err)
	}
	compiled, err := c.Compile(base + "#" + (&url.URL{Fragment: pointer}).EscapedFragment())
	if err != nil {
		return nil, compileError(err)
	}
	s.compiled = compiled
	s.instrument()
	return s, nil
}

// compileError rewords the compiler's error in one line, without the made-up address.
func compileError(err error) error {
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return fmt.Errorf("the schema refers to %q, outside its document, which is never loaded", strings.TrimPrefix(load.URL, "opvet:///"))
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if cause, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return fmt.Errorf("the schema %s is invalid: %s", strings.TrimPrefix(invalid.URL, base), faultsOf(cause).Error())
		}
	}
	return errors.New(strings.ReplaceAll(err.Error(), base, ""))
}

// Check returns what is wrong with a value that came from [Decode], or nil. Its time is linear in the
// size of the value. A value that would take too long gets one fault, whose keyword is [Limit].
func (s *Schema) Check(value any) (faults Faults) {
	if s.references > 0 || s.backtracks {
		s.mutex.Lock()
		s.run = run{verdicts: map[visit]*jsonschema.ValidationError{}, steps: baseSteps + stepsPerPair*s.references*countValues(value)}
		defer func() {
			s.run = run{}
			s.mutex.Unlock()
			switch stop := recover().(type) {
			case nil:
			case refusal:
				faults = payload.Unread(Limit, "cannot be checked: "+stop.Error())
			default:
				panic(stop)
			}
		}()
	}
	if verdict := verdictOf(s.compiled, value); verdict != nil {
		return faultsOf(verdict)
	}
	return nil
}

func verdictOf(s *jsonschema.Schema, value any) *jsonschema.ValidationError {
	verdict, _ := errors.AsType[*jsonschema.ValidationError](s.Validate(value))
	return verdict
}

// CheckJSON returns what is wrong with a payload, or nil.
func (s *Schema) CheckJSON(text []byte) Faults {
	value, faults := Decode(text)
	if faults != nil {
		return faults
	}
	return s.Check(value)
}
