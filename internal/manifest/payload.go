package manifest

import (
	"errors"
	"fmt"

	"github.com/opvet/opvet/internal/json/jsonv"
	"github.com/opvet/opvet/internal/json/schema"
	"github.com/opvet/opvet/internal/json/validate"
)

// Side is the request or the result of an operation.
type Side string

// The sides.
const (
	Request Side = "request"
	Result  Side = "result"
)

// Schema returns the schema of one side, or nil.
func (o *Operation) Schema(side Side) *jsonv.Node {
	if side == Request {
		return o.Request
	}
	return o.Result
}

// CheckPayload returns what is wrong with a JSON payload for one side of a method. It passes if any
// variant accepts it. The error says why the manifest cannot tell.
func (d *Document) CheckPayload(method string, side Side, payload []byte) (validate.Faults, error) {
	variants := d.Methods()[method]
	if variants == nil {
		names := jsonv.NewObject()
		for _, o := range d.Operations {
			names.Members = append(names.Members, jsonv.Member{Key: o.Method})
		}
		return nil, fmt.Errorf("no operation %q%s", method, schema.Hint(method, names))
	}
	value, faults := validate.Decode(payload)
	if faults != nil {
		return faults, nil
	}
	var undecided error
	for _, o := range variants {
		compiled, err := d.compile(o.Schema(side))
		if err != nil {
			undecided = fmt.Errorf("cannot check the %s of %q: %w", side, method, err)
		} else if found := compiled.Check(value); found == nil {
			return nil, nil
		} else if found.Refused() {
			undecided = found
		} else if faults == nil || len(found) < len(faults) {
			faults = found
		}
	}
	return faults, undecided
}

func (d *Document) compile(s *jsonv.Node) (*validate.Schema, error) {
	if s == nil {
		return nil, errors.New("it declares none")
	}
	bundle := d.Links.Bundle(s, s.Get("$schema").Str())
	if !bundle.Known() {
		return nil, errors.New("the manifest lists parts of its schema as unresolved")
	}
	return validate.CompileValue(bundle.Value(), "")
}
