package core

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/opvet/opvet/internal/json/payload"
	"github.com/opvet/opvet/internal/opspec/opschema"
)

// contract is the schema of an input, with what it takes to check a request against all of it.
type contract struct {
	*opschema.Schema
	patch *opschema.Patch // nil unless Spec.InputSchema is set
	// patched is the JSON text of a patched schema. Once that is compiled, rest checks the keywords that opschema does not.
	patched []byte
	rest    *jsonschema.Resolved
}

func inferInput(operation string, t reflect.Type, patch func(*jsonschema.Schema)) (c contract, err error) {
	inferred, defects := opschema.Infer(runtimeTypes{}, t, opschema.Input, operation)
	if err := defects.Err(); err != nil {
		return c, err
	}
	if c.Schema = inferred; patch != nil {
		if err := c.applyPatch(patch); err != nil {
			return c, invalidSchema(operation, err)
		}
		if c.Types != opschema.Object {
			return c, opschema.NoObject(operation).Err()
		}
	}
	return c, c.BadDefaults(operation).Err()
}

func invalidSchema(operation string, err error) error {
	return fmt.Errorf("OP207 the input of operation %q has an invalid schema: %w", operation, err)
}

func (c *contract) applyPatch(patch func(*jsonschema.Schema)) (err error) {
	var s jsonschema.Schema
	if err := json.Unmarshal(opschema.Marshal(c.Unpublished()), &s); err != nil {
		return err
	}
	patch(&s)
	if c.patched, err = json.Marshal(&s); err != nil {
		return err
	}
	document, faults := payload.Decode(c.patched)
	if faults != nil {
		return faults
	}
	c.patch = opschema.ReadPatch(document, c.Schema)
	c.Schema = c.patch.Schema
	return c.patch.Err
}

// compile checks the patterns and references of a patched schema. That can wait until the operation is used.
func (c *contract) compile() error {
	if c.patch == nil {
		return nil
	}
	var s jsonschema.Schema // a fresh one, because the patch may have used one *Schema twice, and Resolve wants a tree
	if err := json.Unmarshal(c.patched, &s); err != nil {
		return err
	}
	resolved, err := s.Resolve(nil)
	if c.patch.Unchecked {
		c.rest = resolved
	}
	return err
}

// check returns what is wrong with arguments that have their defaults, or nil.
func (c *contract) check(args any) payload.Faults {
	if faults := c.Check(args); faults != nil || c.rest == nil {
		return faults
	}
	err := c.rest.Validate(opschema.Map(args, plainLeaf))
	switch {
	case err == nil:
		return nil
	case c.patch.HasSecret: // the library quotes values
		return payload.Faults{{Message: "does not satisfy its schema"}}
	}
	return payload.Faults{{Message: "is invalid: " + err.Error()}}
}

// plainLeaf gives a value the form that jsonschema-go expects.
func plainLeaf(leaf any) any {
	switch v := leaf.(type) {
	case opschema.GoValue:
		text, _ := v.JSON.(string)
		return text
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return n
		}
		f, _ := v.Float64()
		return f
	}
	return leaf
}
