package opschema

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/opvet/opvet/internal/json/payload"
)

// visit is one check of a reference's target against one value.
type visit struct {
	schema *Schema
	value  any // a scalar itself, or the address of an array or an object
}

func (c *checker) checkReference(s *Schema, value any) payload.Faults {
	key := visit{s, value}
	if TypeOf(value)&(Array|Object) != 0 {
		key.value = reflect.ValueOf(value).UnsafePointer()
	}
	faults, known := c.references[key]
	if !known {
		if c.references == nil {
			c.references = map[visit]payload.Faults{}
		}
		c.references[key] = nil // a reference that leads straight back to itself adds nothing
		faults = c.check(s, value).Sorted()
		c.references[key] = faults
	}
	return slices.Clone(faults)
}

func (c *checker) checkPatched(p *Patched, value any) (faults payload.Faults) {
	add := func(more payload.Faults) { faults = append(faults, more...) }
	if p.constant != nil && !equal(value, p.constant[0]) {
		add(fault("const")(payload.NotEqual(p.constant[0], value)))
	}
	if object, ok := value.(map[string]any); ok {
		add(p.checkRequired(object))
	}
	if p.ref != nil {
		add(c.checkReference(p.ref, value))
	}
	for _, s := range p.allOf {
		add(c.check(s, value))
	}
	add(c.checkUnion("anyOf", p.anyOf, value))
	add(c.checkUnion("oneOf", p.oneOf, value))
	if p.not != nil && c.check(p.not, value) == nil {
		add(fault("not")("is not allowed", ""))
	}
	switch {
	case p.condition[0] == nil:
	case c.check(p.condition[0], value) == nil:
		add(c.check(p.condition[1], value))
	default:
		add(c.check(p.condition[2], value))
	}
	return faults
}

func (p *Patched) checkRequired(object map[string]any) (faults payload.Faults) {
	demand := func(names []string, keyword, message, because string) {
		for _, name := range names {
			if _, given := object[name]; !given {
				faults = append(faults, payload.Fault{Path: []string{name}, Keyword: keyword, Message: message, Redacted: message, Because: because})
			}
		}
	}
	demand(p.required, "required", "is required", "")
	for name, others := range p.dependentRequired {
		if _, given := object[name]; given {
			demand(others, "dependentRequired", fmt.Sprintf("is required with %q", name), name)
		}
	}
	return faults
}

// checkUnion gives one reason against each alternative. It quotes no value, since the alternative that is meant may hold a secret.
func (c *checker) checkUnion(keyword string, alternatives []*Schema, value any) payload.Faults {
	var reasons []string
	for _, s := range alternatives {
		if faults := c.check(s, value); faults != nil {
			first := slices.MinFunc(faults, payload.Compare)
			if first.Keyword == "anyOf" || first.Keyword == "oneOf" { // the reasons of nested unions would multiply
				first.Redacted = "matches no alternative"
			}
			reasons = append(reasons, strings.TrimSpace(first.Pointer()+" "+first.Redacted))
		}
	}
	switch matched := len(alternatives) - len(reasons); {
	case matched == 0 && len(alternatives) > 0:
		return fault(keyword)("matches no alternative ("+payload.Some(reasons, "; or ")+")", "")
	case matched > 1 && keyword == "oneOf":
		return fault(keyword)("matches more than one alternative", "")
	}
	return nil
}
