package validate

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/message"
)

// The library tries every branch of a union on the whole of a value, so under a recursive union each
// level of a payload multiplies its work. This file adds extensions to the compiled schema that
// remember the verdict on each array and object, and that count the work which is left.

// run is the state of one call of [Schema.Check].
type run struct {
	verdicts    map[visit]*jsonschema.ValidationError // nil for a valid value
	steps       int                                   // how many more references may be followed
	backtracked time.Duration
}

// visit is a schema and the array or object that it was applied to.
type visit struct {
	schema  *jsonschema.Schema
	address uintptr
}

// refusal is the panic that ends a check, since the library gives an extension no other way out.
type refusal struct{ error }

// A check may follow baseSteps references, and stepsPerPair more for each pair of a reference in the
// schema and a value in the payload. Only a schema whose branches reach the same definitions by very
// many routes, without going deeper into the payload, needs more.
const (
	baseSteps    = 200_000
	stepsPerPair = 8
)

// instrument adds the extensions to a compiled schema.
func (s *Schema) instrument() {
	all := []*jsonschema.Schema{s.compiled}
	seen := map[*jsonschema.Schema]bool{s.compiled: true}
	meet := func(sub *jsonschema.Schema) *jsonschema.Schema {
		if sub != nil && !seen[sub] {
			seen[sub], all = true, append(all, sub)
		}
		return sub
	}
	dynamic := false
	for i := 0; i < len(all); i++ {
		sch := all[i]
		for _, sub := range slices.Concat(inPlace(sch), targets(sch)) {
			meet(sub)
		}
		replaceChildren(sch, meet)
		dynamic = dynamic || sch.DynamicRef != nil || sch.RecursiveRef != nil
	}
	counted := map[*jsonschema.Schema]bool{}
	for _, sch := range all {
		for _, target := range targets(sch) {
			if s.references++; !counted[target] {
				counted[target], target.Extensions = true, append(target.Extensions, stepCounter{s})
			}
		}
	}
	if s.references == 0 || dynamic { // what a dynamic reference means depends on the route to it
		return
	}
	for _, sch := range all {
		replaceChildren(sch, func(child *jsonschema.Schema) *jsonschema.Schema {
			if !refers(child) {
				return child
			}
			if onlyRefers(child) { // so that all references to a definition share their verdicts
				child = child.Ref
			}
			return &jsonschema.Schema{Extensions: []jsonschema.SchemaExt{memo{s, child}}}
		})
	}
}

func present(schemas ...*jsonschema.Schema) []*jsonschema.Schema {
	return slices.DeleteFunc(schemas, func(s *jsonschema.Schema) bool { return s == nil })
}

// targets returns the schemas that s refers to.
func targets(s *jsonschema.Schema) []*jsonschema.Schema {
	if s.DynamicRef != nil {
		return present(s.Ref, s.RecursiveRef, s.DynamicRef.Ref)
	}
	return present(s.Ref, s.RecursiveRef)
}

// inPlace returns the subschemas of s that do not apply to a member or an item of its value.
func inPlace(s *jsonschema.Schema) []*jsonschema.Schema {
	subs := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, present(s.Not, s.If, s.Then, s.Else, s.PropertyNames))
	subs = slices.AppendSeq(subs, maps.Values(s.DependentSchemas))
	for _, dependency := range s.Dependencies {
		if sub, ok := dependency.(*jsonschema.Schema); ok {
			subs = append(subs, sub)
		}
	}
	return subs
}

// refers reports whether s follows a reference before it goes deeper into its value.
func refers(s *jsonschema.Schema) bool {
	return s.Ref != nil || slices.ContainsFunc(inPlace(s), refers)
}

// onlyRefers reports whether s has a $ref and no other keyword.
func onlyRefers(s *jsonschema.Schema) bool {
	for field, value := range reflect.ValueOf(*s).Fields() {
		if field.IsExported() && !value.IsZero() && !slices.Contains([]string{"Ref", "Location", "DraftVersion"}, field.Name) {
			return false
		}
	}
	return s.Ref != nil
}

// replaceChildren passes each subschema that applies to a member or an item through change.
func replaceChildren(s *jsonschema.Schema, change func(*jsonschema.Schema) *jsonschema.Schema) {
	for name, child := range s.Properties {
		s.Properties[name] = change(child)
	}
	for pattern, child := range s.PatternProperties {
		s.PatternProperties[pattern] = change(child)
	}
	tuple, _ := s.Items.([]*jsonschema.Schema)
	for _, list := range [][]*jsonschema.Schema{s.PrefixItems, tuple} {
		for i, child := range list {
			list[i] = change(child)
		}
	}
	for _, field := range []**jsonschema.Schema{&s.Items2020, &s.Contains, &s.UnevaluatedItems, &s.UnevaluatedProperties} {
		if *field != nil {
			*field = change(*field)
		}
	}
	for _, field := range []*any{&s.Items, &s.AdditionalItems, &s.AdditionalProperties} {
		if child, ok := (*field).(*jsonschema.Schema); ok {
			*field = change(child)
		}
	}
}

// stepCounter runs each time that a reference has been followed.
type stepCounter struct{ owner *Schema }

func (c stepCounter) Validate(*jsonschema.ValidatorContext, any) {
	if c.owner.run.steps--; c.owner.run.steps < 0 {
		panic(refusal{fmt.Errorf("its schema reaches the same definitions by more than the limit of %d routes", baseSteps)})
	}
}

// memo stands in for a schema, and applies it only once to each array or object.
type memo struct {
	owner  *Schema
	schema *jsonschema.Schema
}

func (m memo) Validate(ctx *jsonschema.ValidatorContext, value any) {
	key := visit{schema: m.schema}
	if v := reflect.ValueOf(value); (v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.Len() > 0 {
		key.address = v.Pointer()
	}
	verdict, known := m.owner.run.verdicts[key]
	if !known {
		verdict = verdictOf(m.schema, value)
		if key.address != 0 {
			m.owner.run.verdicts[key] = verdict
		}
	}
	if verdict != nil {
		ctx.AddError(remembered{verdict})
	}
}

// remembered is the kind of error that holds the verdict of a [memo]. The locations in that verdict
// start at the memo's value, and several errors may share it.
type remembered struct{ verdict *jsonschema.ValidationError }

func (remembered) KeywordPath() []string                   { return nil }
func (remembered) LocalizedString(*message.Printer) string { return "" }

// countValues returns how many JSON values a decoded one is made of. A key counts as one too.
func countValues(value any) int {
	n := 1
	switch v := value.(type) {
	case map[string]any:
		for _, member := range v {
			n += 1 + countValues(member)
		}
	case []any:
		for _, item := range v {
			n += countValues(item)
		}
	}
	return n
}
