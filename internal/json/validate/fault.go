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

// Fault is one way in which a payload breaks its schema.
type Fault struct {
	Path    []string // keys and indexes from the payload's root; a missing or unknown property is the last of them
	Keyword string   // the schema keyword that failed, or "json" or "depth" for a payload that was not read
	Message string   // completes a sentence about the value, such as "must be at least 1, not 0"
	Because string   // for dependentRequired, the sibling property whose presence demands this one
}

var escaper = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer returns the JSON pointer of a path.
func Pointer(path ...string) string {
	var b strings.Builder
	for _, token := range path {
		b.WriteString("/" + escaper.Replace(token))
	}
	return b.String()
}

// Pointer is the JSON pointer of the faulty value; "" is the whole payload.
func (f Fault) Pointer() string { return Pointer(f.Path...) }

// String reads like "/limit must be at least 1, not 0".
func (f Fault) String() string { return cmp.Or(f.Pointer(), "the value") + " " + f.Message }

// Faults are a payload's faults, sorted by path.
type Faults []Fault

// Error lists the first ten faults on one line.
func (fs Faults) Error() string { return fs.Join(Fault.String) }

// Join lists the first ten faults on one line, each worded by describe.
func (fs Faults) Join(describe func(Fault) string) string {
	const most = 10
	var parts []string
	for _, f := range fs[:min(len(fs), most)] {
		parts = append(parts, describe(f))
	}
	if len(fs) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(fs)-most))
	}
	return strings.Join(parts, "; ")
}

func faultsOf(err *jsonschema.ValidationError) Faults {
	faults := collect(nil, err)
	order := func(a, b Fault) int {
		return cmp.Or(slices.CompareFunc(a.Path, b.Path, compareTokens), cmp.Compare(a.Message, b.Message))
	}
	slices.SortFunc(faults, order)
	return slices.CompactFunc(faults, func(a, b Fault) bool { return order(a, b) == 0 })
}

// compareTokens puts indexes first, and 2 before 10.
func compareTokens(a, b string) int {
	index := func(s string) uint64 {
		if n, err := strconv.ParseUint(s, 10, 32); err == nil {
			return n
		}
		return 1 << 32
	}
	return cmp.Or(cmp.Compare(index(a), index(b)), cmp.Compare(a, b))
}

func collect(faults Faults, err *jsonschema.ValidationError) Faults {
	add := func(keyword, message, because string, property ...string) {
		faults = append(faults, Fault{slices.Concat(err.InstanceLocation, property), keyword, message, because})
	}
	switch k := err.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range err.Causes {
			faults = collect(faults, cause)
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
		keyword := ""
		if path := k.KeywordPath(); len(path) > 0 {
			keyword = path[0]
		}
		add(keyword, describe(err), "")
	}
	return faults
}

// describe words the common faults for someone who typed the value, and leaves the rest to the library.
func describe(err *jsonschema.ValidationError) string {
	switch k := err.ErrorKind.(type) {
	case *kind.Type:
		return fmt.Sprintf("must be of type %s, not %s", strings.Join(k.Want, " or "), k.Got)
	case *kind.Enum:
		choices := make([]string, len(k.Want))
		for i, want := range k.Want {
			choices[i] = show(want)
		}
		return fmt.Sprintf("must be one of %s, not %s", strings.Join(choices, ", "), show(k.Got))
	case *kind.Const:
		return fmt.Sprintf("must be %s, not %s", show(k.Want), show(k.Got))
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
		return "must not repeat an item"
	case *kind.Pattern:
		return fmt.Sprintf("must match %s, which %s does not", k.Want, show(k.Got))
	case *kind.FalseSchema, *kind.Not:
		return "is not allowed"
	case *kind.AnyOf, *kind.OneOf:
		if len(err.Causes) > 0 {
			return alternatives(err)
		}
	}
	return "is invalid: " + err.ErrorKind.LocalizedString(message.NewPrinter(language.English))
}

// alternatives gives the first reason against each branch of an anyOf or oneOf.
func alternatives(err *jsonschema.ValidationError) string {
	var reasons []string
	for _, cause := range err.Causes {
		if faults := faultsOf(cause); len(faults) > 0 {
			if f := faults[0]; len(f.Path) > len(err.InstanceLocation) {
				reasons = append(reasons, f.String())
			} else {
				reasons = append(reasons, f.Message)
			}
		}
	}
	return "matches no alternative (" + strings.Join(reasons, "; or ") + ")"
}

func bound(relation string, want, got *big.Rat) string {
	decimal := func(r *big.Rat) string {
		digits, _ := r.FloatPrec()
		return clip(r.FloatString(digits))
	}
	return fmt.Sprintf("must be %s %s, not %s", relation, decimal(want), decimal(got))
}

func size(relation, unit string, want, got int) string {
	if want == 1 && got == 0 {
		return "must not be empty"
	}
	if want != 1 {
		unit += "s"
	}
	return fmt.Sprintf("must have %s %d %s, not %d", relation, want, unit, got)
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
