package validate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/opvet/opvet/internal/json/payload"
)

// faultsOf turns the library's tree of errors into a sorted list.
func faultsOf(verdict *jsonschema.ValidationError) Faults {
	c := collector{seen: map[*jsonschema.ValidationError]bool{}}
	c.collect(verdict, nil)
	return c.faults.Sorted()
}

type collector struct {
	faults Faults
	seen   map[*jsonschema.ValidationError]bool // the remembered verdicts that were visited
	nested bool                                 // inside the explanation of a union, where others are only named
}

// collect adds the faults of an error, whose location starts at the path from.
func (c *collector) collect(err *jsonschema.ValidationError, from []string) {
	at := func(property ...string) []string { return slices.Concat(from, err.InstanceLocation, property) }
	add := func(keyword, message, because, property string) {
		c.faults = append(c.faults, Fault{Path: at(property), Keyword: keyword, Message: message, Redacted: message, Because: because})
	}
	switch k := err.ErrorKind.(type) {
	case remembered:
		if !c.seen[k.verdict] {
			c.seen[k.verdict] = true
			c.collect(k.verdict, at())
		}
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range err.Causes {
			c.collect(cause, from)
		}
	case *kind.Required:
		for _, name := range k.Missing {
			add("required", "is required", "", name)
		}
	case *kind.DependentRequired:
		for _, name := range k.Missing {
			add("dependentRequired", fmt.Sprintf("is required with %q", k.Prop), k.Prop, name)
		}
	case *kind.AdditionalProperties:
		for _, name := range k.Properties {
			add("additionalProperties", "is not a known property", "", name)
		}
	default:
		f := Fault{Path: at()}
		if path := k.KeywordPath(); len(path) > 0 {
			f.Keyword = path[0]
		}
		if len(err.Causes) > 0 && (f.Keyword == "anyOf" || f.Keyword == "oneOf") {
			c.union(f, err, from)
			return
		}
		demand, got := describe(k)
		f.Message, f.Redacted = demand+got, cmp.Or(demand, "is invalid: it fails "+f.Keyword)
		c.faults = append(c.faults, f)
	}
}

// union explains why no branch of an anyOf or a oneOf matched. If a tag such as "kind": "cat" rules out
// all branches but one, the faults are those of that branch. Otherwise it gives one reason against each.
func (c *collector) union(f Fault, err *jsonschema.ValidationError, from []string) {
	depth := len(err.InstanceLocation)
	meant := slices.DeleteFunc(slices.Clone(err.Causes), func(branch *jsonschema.ValidationError) bool { return failsTag(branch, depth+1) })
	if len(meant) > 1 && len(meant) < len(err.Causes) { // the value is tagged, so a branch of another type is not meant either
		meant = slices.DeleteFunc(meant, func(branch *jsonschema.ValidationError) bool { return failsType(branch, depth) })
	}
	if len(meant) == 1 {
		c.collect(meant[0], from)
		return
	}
	f.Message, f.Redacted = "matches no alternative", "matches no alternative"
	if !c.nested {
		var reasons, redacted []string
		for _, branch := range err.Causes {
			inner := collector{seen: map[*jsonschema.ValidationError]bool{}, nested: true}
			inner.collect(branch, from)
			first, where := slices.MinFunc(inner.faults, payload.Compare), ""
			if len(first.Path) > len(f.Path) {
				where = first.Pointer() + " "
			}
			reasons, redacted = append(reasons, where+first.Message), append(redacted, where+first.Redacted)
		}
		f.Message += " (" + payload.Some(reasons, "; or ") + ")"
		f.Redacted += " (" + payload.Some(redacted, "; or ") + ")"
	}
	c.faults = append(c.faults, f)
}

// failsTag reports whether a branch fails because a value at the given depth is not its constant.
func failsTag(err *jsonschema.ValidationError, depth int) bool {
	if len(err.InstanceLocation) > depth {
		return false
	}
	switch k := err.ErrorKind.(type) {
	case remembered:
		return failsTag(k.verdict, depth-len(err.InstanceLocation))
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		return slices.ContainsFunc(err.Causes, func(cause *jsonschema.ValidationError) bool { return failsTag(cause, depth) })
	case *kind.Const:
		return len(err.InstanceLocation) == depth
	case *kind.Enum:
		return len(err.InstanceLocation) == depth && len(k.Want) == 1
	}
	return false
}

// failsType reports whether a branch fails because the value at the given depth is of another type.
func failsType(err *jsonschema.ValidationError, depth int) bool {
	if _, isReference := err.ErrorKind.(*kind.Reference); isReference {
		return failsType(err.Causes[0], depth)
	}
	_, isType := err.ErrorKind.(*kind.Type)
	return isType && len(err.InstanceLocation) == depth
}

// describe words the common faults for someone who typed the value, and leaves the rest to the library.
// The message is demand followed by got, and only got may quote the payload.
func describe(k jsonschema.ErrorKind) (demand, got string) {
	switch k := k.(type) {
	case *kind.Type:
		return payload.WrongType(k.Want, k.Got)
	case *kind.Enum:
		return payload.NotAmong(k.Want, k.Got)
	case *kind.Const:
		return payload.NotEqual(k.Want, k.Got)
	case *kind.Minimum:
		return payload.OutOfBounds("at least", k.Want, k.Got)
	case *kind.Maximum:
		return payload.OutOfBounds("at most", k.Want, k.Got)
	case *kind.ExclusiveMinimum:
		return payload.OutOfBounds("more than", k.Want, k.Got)
	case *kind.ExclusiveMaximum:
		return payload.OutOfBounds("less than", k.Want, k.Got)
	case *kind.MultipleOf:
		return payload.OutOfBounds("a multiple of", k.Want, k.Got)
	case *kind.MinLength:
		return payload.WrongSize("at least", "character", k.Want, k.Got)
	case *kind.MaxLength:
		return payload.WrongSize("at most", "character", k.Want, k.Got)
	case *kind.MinItems:
		return payload.WrongSize("at least", "item", k.Want, k.Got)
	case *kind.MaxItems:
		return payload.WrongSize("at most", "item", k.Want, k.Got)
	case *kind.UniqueItems:
		return "must not repeat an item", ""
	case *kind.Pattern:
		return payload.NoMatch(k.Want, k.Got)
	case *kind.FalseSchema, *kind.Not:
		return "is not allowed", ""
	}
	return "", "is invalid: " + k.LocalizedString(message.NewPrinter(language.English))
}
