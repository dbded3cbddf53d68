package validate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// faultsOf turns the library's tree of errors into a sorted list.
func faultsOf(verdict *jsonschema.ValidationError) Faults {
	c := collector{seen: map[*jsonschema.ValidationError]bool{}}
	c.collect(verdict, nil)
	slices.SortFunc(c.faults, compareFaults)
	return slices.CompactFunc(c.faults, func(a, b Fault) bool { return compareFaults(a, b) == 0 })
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
			first, where := slices.MinFunc(inner.faults, compareFaults), ""
			if len(first.Path) > len(f.Path) {
				where = first.Pointer() + " "
			}
			reasons, redacted = append(reasons, where+first.Message), append(redacted, where+first.Redacted)
		}
		f.Message += " (" + some(reasons, "; or ") + ")"
		f.Redacted += " (" + some(redacted, "; or ") + ")"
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

// mostListed is how many choices or alternatives a message names.
const mostListed = 20

func some(phrases []string, separator string) string {
	if len(phrases) > mostListed {
		return fmt.Sprintf("%s and %d more", strings.Join(phrases[:mostListed], separator), len(phrases)-mostListed)
	}
	return strings.Join(phrases, separator)
}

// describe words the common faults for someone who typed the value, and leaves the rest to the library.
// The message is demand followed by got, and only got may quote the payload.
func describe(k jsonschema.ErrorKind) (demand, got string) {
	switch k := k.(type) {
	case *kind.Type:
		return fmt.Sprintf("must be of type %s, not %s", strings.Join(k.Want, " or "), k.Got), ""
	case *kind.Enum:
		choices := make([]string, len(k.Want))
		for i, want := range k.Want[:min(len(k.Want), mostListed)] {
			choices[i] = show(want)
		}
		return "must be one of " + some(choices, ", "), ", not " + show(k.Got)
	case *kind.Const:
		return "must be " + show(k.Want), ", not " + show(k.Got)
	case *kind.Minimum:
		return bound("at least", k.Want, k.Got)
	case *kind.Maximum:
		return bound("at most", k.Want, k.Got)
	case *kind.ExclusiveMinimum:
		return bound("more than", k.Want, k.Got)
	case *kind.ExclusiveMaximum:
		return bound("less than", k.Want, k.Got)
	case *kind.MultipleOf:
		return bound("a multiple of", k.Want, k.Got)
	case *kind.MinLength:
		return size("at least", "character", k.Want, k.Got)
	case *kind.MaxLength:
		return size("at most", "character", k.Want, k.Got)
	case *kind.MinItems:
		return size("at least", "item", k.Want, k.Got)
	case *kind.MaxItems:
		return size("at most", "item", k.Want, k.Got)
	case *kind.UniqueItems:
		return "must not repeat an item", ""
	case *kind.Pattern:
		return "must match " + k.Want, ", which " + show(k.Got) + " does not"
	case *kind.FalseSchema, *kind.Not:
		return "is not allowed", ""
	}
	return "", "is invalid: " + k.LocalizedString(message.NewPrinter(language.English))
}

func bound(relation string, want, value *big.Rat) (demand, got string) {
	decimal := func(r *big.Rat) string {
		digits, _ := r.FloatPrec()
		return clip(r.FloatString(digits))
	}
	return "must be " + relation + " " + decimal(want), ", not " + decimal(value)
}

func size(relation, unit string, want, length int) (demand, got string) {
	if want == 1 && length == 0 {
		return "must not be empty", ""
	}
	if want != 1 {
		unit += "s"
	}
	return fmt.Sprintf("must have %s %d %s", relation, want, unit), ", not " + strconv.Itoa(length)
}

func show(value any) string {
	if s, ok := value.(string); ok {
		return strconv.Quote(clip(s))
	}
	text, _ := json.Marshal(value) // it was decoded from JSON
	return clip(string(text))
}

func clip(s string) string {
	if short := fmt.Sprintf("%.80s", s); short != s {
		return short + "..."
	}
	return s
}
